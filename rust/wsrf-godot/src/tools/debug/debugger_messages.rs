//! Answers the editor's World State tab. Nothing here runs unless the tab asks.

use godot::classes::EngineDebugger;
use godot::prelude::*;

use super::{changes, history, levels, page};
use crate::api::WsrfResetRequest;
use crate::{engine, world};

const PREFIX: &str = "wsrf";

/// Starts answering, if a debugger is attached.
pub fn open(subsystem: InstanceId) {
    let mut debugger = EngineDebugger::singleton();
    if !debugger.is_active() || debugger.has_capture(PREFIX) {
        return;
    }
    let capture = Callable::from_fn("wsrf_debugger", move |arguments| answer(subsystem, arguments));
    debugger.register_message_capture(PREFIX, &capture);
    send("ready", &VarDictionary::new());
}

/// Stops answering, and tells the tab so.
pub fn close() {
    let mut debugger = EngineDebugger::singleton();
    if debugger.has_capture(PREFIX) {
        send("gone", &VarDictionary::new());
        debugger.unregister_message_capture(PREFIX);
    }
}

/// Returns whether the message was understood.
fn answer(subsystem: InstanceId, arguments: &[&Variant]) -> bool {
    let [message, data] = arguments else {
        return false;
    };
    let (Some(question), Some(subsystem)) = (question_in(data), engine::node(subsystem)) else {
        return false;
    };
    match message.stringify().to_string().as_str() {
        "state" => match state_for(&question) {
            Some(state) => send("state", &state),
            None => return false,
        },
        "levels" => levels::learn(&question),
        "actor" => between_scripts(&subsystem, question, examine),
        "reset" => between_scripts(&subsystem, question, reset),
        "save" => between_scripts(&subsystem, question, save),
        "load" => between_scripts(&subsystem, question, load),
        _ => return false,
    }
    true
}

fn question_in(data: &Variant) -> Option<VarDictionary> {
    data.try_to::<VarArray>().ok()?.front()?.try_to().ok()
}

fn state_for(question: &VarDictionary) -> Option<VarDictionary> {
    let mut state = page::of_records(question)?;
    let seen = question.get("reports_seen")?.try_to().ok()?;
    state.set("reports", &history::after(seen));
    Some(state)
}

/// The engine delivers messages in the middle of scripts too, where no game code is expected to run.
fn between_scripts(
    subsystem: &Gd<Node>,
    question: VarDictionary,
    work: fn(&mut Gd<Node>, &VarDictionary),
) {
    let mut target = subsystem.clone();
    let later = Callable::from_linked_fn("wsrf_debugger", subsystem, move |_| {
        work(&mut target, &question);
    });
    later.call_deferred(&[]);
}

fn examine(subsystem: &mut Gd<Node>, question: &VarDictionary) {
    let Some((id, request)) = question.get("stable_id").zip(request_in(question)) else {
        return;
    };
    let explanation = subsystem.call("explain_reset", &[id.clone(), request]);
    let is_loaded = subsystem.call("find_loaded_actor", std::slice::from_ref(&id)).booleanize();
    let key = id.to_string().parse().ok().and_then(|id| world::with(|it| it.records.find(id)));
    let changes = key.filter(|_| is_loaded).map(changes::of_actor).unwrap_or_default();
    let answer = vdict! {
        "changes" => &changes,
        "stable_id" => &id,
        "explanation" => &explanation,
        "is_loaded" => is_loaded,
    };
    send("actor", &answer);
}

fn reset(subsystem: &mut Gd<Node>, question: &VarDictionary) {
    if let Some(request) = request_in(question) {
        note_if_refused(&subsystem.call("request_reset", &[request]));
    }
}

fn save(subsystem: &mut Gd<Node>, question: &VarDictionary) {
    let path = question.get_or_nil("path");
    let report = subsystem.call("save_game", std::slice::from_ref(&path));
    let Ok(mut report) = report.try_to::<Gd<RefCounted>>() else {
        return;
    };
    // The report would keep itself alive if its own listener held it.
    let tell = Callable::from_linked_fn("wsrf_debugger", subsystem, move |arguments| {
        if let Some(Ok(ended)) = arguments.first().map(|it| it.try_to::<Gd<RefCounted>>()) {
            let (error, warnings) = (ended.get("error"), ended.get("warnings"));
            send("saved", &vdict! { "path" => &path, "error" => &error, "warnings" => &warnings });
        }
    });
    if report.call("is_pending", &[]).booleanize() {
        report.connect("completed", &tell);
    } else {
        tell.call(&[report.to_variant()]);
    }
}

fn load(subsystem: &mut Gd<Node>, question: &VarDictionary) {
    note_if_refused(&subsystem.call("continue_game", &[question.get_or_nil("path")]));
}

/// A refusal fires no signal.
fn note_if_refused(report: &Variant) {
    if let Some(report) = history::report_in(report)
        && !report.was_executed
        && !report.is_pending
    {
        history::note(report);
    }
}

fn request_in(question: &VarDictionary) -> Option<Variant> {
    let mut request = WsrfResetRequest::new_gd().upcast::<RefCounted>();
    request.set("region", &question.get("region")?);
    request.set("reason", &question.get("reason")?);
    request.set("context", &"debugger".to_variant());
    Some(request.to_variant())
}

fn send(message: &str, data: &VarDictionary) {
    EngineDebugger::singleton().send_message(&format!("{PREFIX}:{message}"), &varray![data]);
}
