//! The registry of a game's own capturers. It freezes when the first baseline is taken, so that
//! every actor is captured by the same set.

use super::builtin;
use crate::engine::IsA;
use crate::engine::{self, Diagnostics, diagnostics, name, reflect};
use crate::runtime::runtime;
use crate::state::value::Value;
use godot::classes::{ClassDb, ResourceLoader, Script};
use godot::global::Error;
use godot::prelude::*;
use std::rc::Rc;
use wsrf_core::suggest;

pub const FIRST_SORT_ORDER: i64 = 1000;

pub struct External {
    pub id: String,
    pub version: u32,
    /// Its place in the order of running.
    pub(super) rank: usize,
    class: String,
    order: (String, i64),
    object: Gd<Object>,
}

#[derive(Default)]
pub struct Registry {
    providers: Vec<String>,
    waiting: Vec<External>,
    frozen: Option<Vec<Rc<External>>>,
    disabled: Vec<&'static str>,
    read_settings: bool,
}

pub fn is_enabled(built_in: &str) -> bool {
    runtime().capture.registry.read(|registry| !registry.disabled.contains(&built_in))
}

/// Whether this build has a capturer of that id, and runs it.
pub fn is_running(id: &str) -> bool {
    let is_external =
        |registry: &Registry| registry.frozen.iter().flatten().any(|external| external.id == id);
    (builtin::ids().any(|built_in| built_in == id) && is_enabled(id))
        || runtime().capture.registry.read(is_external)
}

pub(super) fn matching(node: &Gd<Node>) -> Vec<Rc<External>> {
    let all =
        runtime().capture.registry.read(|registry| registry.frozen.clone().unwrap_or_default());
    all.into_iter().filter(|external| reflect::is_a(node, &external.class)).collect()
}

pub(super) fn freeze() {
    if runtime().capture.registry.read(|registry| registry.frozen.is_some()) {
        return;
    }
    read_settings();
    // A glance at an entering actor may have made layouts, which lack the game's capturers.
    drop(runtime().capture.layouts.take());
    drop(runtime().capture.native_fields.take());
    runtime().capture.registry.with(|registry| {
        let mut all = std::mem::take(&mut registry.waiting);
        all.sort_by(|a, b| (&a.order, &a.id).cmp(&(&b.order, &b.id)));
        let ranked = all
            .into_iter()
            .enumerate()
            .map(|(rank, external)| Rc::new(External { rank, ..external }));
        registry.frozen.get_or_insert(ranked.collect());
    });
}

pub fn register(provider: &Gd<Object>) -> Error {
    read_settings();
    let id = ask(provider, name!("_get_provider_id"))
        .try_to::<String>()
        .unwrap_or_default()
        .trim()
        .to_owned();
    let (frozen, taken) =
        runtime().capture.registry.read(|r| (r.frozen.is_some(), r.providers.contains(&id)));
    let refusal = if frozen {
        Some((
            Error::ERR_LOCKED,
            "the registry froze when the first baseline was taken. Register it sooner, or list it in the project setting wsrf/capture/providers",
        ))
    } else if id.is_empty() {
        Some((Error::ERR_INVALID_PARAMETER, "it has no id. Return one from _get_provider_id()"))
    } else {
        taken.then_some((Error::ERR_ALREADY_EXISTS, "its id is taken. Register each provider once"))
    };
    if let Some((code, cause)) = refusal {
        diagnostics::error(format!("cannot register the capturer provider \"{id}\": {cause}"));
        return code;
    }
    runtime().capture.registry.with(|registry| registry.providers.push(id.clone()));
    let mut code = Error::OK;
    for capturer in crate::state::value::items_of(&ask(provider, name!("_get_capturers"))) {
        match External::describe(&capturer, &id) {
            Ok(external) => {
                runtime().capture.registry.with(|registry| registry.waiting.push(external))
            }
            Err(cause) => {
                diagnostics::error(format!(
                    "a capturer of the provider \"{id}\" is refused: {cause}"
                ));
                code = Error::ERR_INVALID_PARAMETER;
            }
        }
    }
    code
}

fn read_settings() {
    if runtime()
        .capture
        .registry
        .with(|registry| std::mem::replace(&mut registry.read_settings, true))
    {
        return;
    }
    let entries = |setting| {
        let entries = engine::texts(&engine::setting(setting)).into_iter();
        entries.map(|entry| entry.trim().to_owned()).filter(|entry| !entry.is_empty())
    };
    for typed in entries("wsrf/capture/disabled_capturers") {
        match builtin::ids().find(|id| id.eq_ignore_ascii_case(&typed)) {
            Some(id) => runtime().capture.registry.with(|registry| registry.disabled.push(id)),
            None => diagnostics::warn(format!(
                "\"{typed}\" in wsrf/capture/disabled_capturers is no built-in capturer.{}",
                suggest::hint(&typed, builtin::ids())
            )),
        }
    }
    for path in entries("wsrf/capture/providers") {
        let script = ResourceLoader::singleton()
            .exists(&path)
            .then(|| try_load::<Script>(&path).ok())
            .flatten();
        let is_provider = |script: &Gd<Script>| {
            script.get_instance_base_type() == "WsrfCapturerProvider" && reflect::can_attach(script)
        };
        match script.filter(is_provider).map(|script| engine::call(&script, name!("new"), &[])) {
            Some(provider) => {
                if let Ok(provider) = provider.try_to() {
                    _ = register(&provider);
                }
            }
            None => diagnostics::error(format!(
                "\"{path}\" in wsrf/capture/providers is no script that extends WsrfCapturerProvider. Correct the path"
            )),
        }
    }
}

/// Nil if the script does not define the method.
fn ask(object: &Gd<Object>, method: &StringName) -> Variant {
    engine::call(object, method, &[])
}

/// The error that a script's method returned, if any.
pub(super) fn failure(result: &Variant) -> Option<String> {
    let is_text = [VariantType::STRING, VariantType::STRING_NAME].contains(&result.get_type());
    is_text.then(|| result.to_string()).filter(|text| !text.trim().is_empty())
}

impl External {
    fn describe(capturer: &Variant, provider: &str) -> Result<Self, String> {
        let object =
            capturer.try_to::<Gd<Object>>().ok().filter(|object| object.is_a("WsrfCapturer"));
        let object =
            object.ok_or("it is no WsrfCapturer. Return only those from _get_capturers()")?;
        let text = |method| failure(&ask(&object, method)).unwrap_or_default().trim().to_owned();
        let (id, class) = (text(name!("_get_id")), text(name!("_get_supported_class")));
        let version = ask(&object, name!("_get_version")).try_to::<u32>().unwrap_or(0);
        let order = ask(&object, name!("_get_sort_order")).try_to().unwrap_or(FIRST_SORT_ORDER);
        let is_taken = runtime()
            .capture
            .registry
            .read(|registry| registry.waiting.iter().any(|other| other.id == id));
        if id.is_empty() {
            Err("it has no id. Return one from _get_id()".into())
        } else if is_taken || id.to_uppercase().starts_with("WSRF.") {
            Err(format!("the id \"{id}\" is taken. Choose another, outside WSRF."))
        } else if version < 1 {
            Err(format!("\"{id}\" has a version below 1. Return 1 or more from _get_version()"))
        } else if order < FIRST_SORT_ORDER {
            Err(format!(
                "\"{id}\" has the reserved sort order {order}. Return {FIRST_SORT_ORDER} or more"
            ))
        } else if !ClassDb::singleton().class_exists(&class)
            && reflect::global_class(&class).is_none()
        {
            Err(format!(
                "\"{id}\" supports the unknown class \"{class}\". Return a native class or a class_name"
            ))
        } else {
            Ok(Self {
                id,
                version,
                rank: 0,
                class,
                order: (provider.to_lowercase(), order),
                object,
            })
        }
    }

    pub(super) fn capture(
        &self,
        actor: &Gd<Node>,
        node: &Gd<Node>,
        diagnostics: &mut Diagnostics,
    ) -> Value {
        if !actor.is_instance_valid() || !node.is_instance_valid() {
            return Value::Skipped;
        }
        let component = node.get_name();
        let payload = engine::try_call(
            &self.object,
            name!("_capture"),
            &[actor.to_variant(), node.to_variant()],
        );
        let payload = payload.and_then(|payload| {
            Value::capture(&payload).map_err(|cause| format!("its payload {cause}"))
        });
        let is_plain = |value: Value| {
            value
                .is_plain()
                .then_some(value)
                .ok_or("its payload is not plain data. Return only that".to_owned())
        };
        payload.and_then(is_plain).unwrap_or_else(|cause| {
            diagnostics.error(format!(
                "the capturer \"{}\" could not capture \"{component}\": {cause}",
                self.id
            ));
            Value::Skipped
        })
    }

    pub fn accepts(&self, version: u32) -> bool {
        let answer =
            engine::call(&self.object, name!("_can_restore_version"), &[version.to_variant()]);
        answer.try_to().unwrap_or(version == self.version)
    }

    pub(super) fn restore(
        &self,
        actor: &Gd<Node>,
        node: &Gd<Node>,
        payload: &Value,
        version: u32,
    ) -> Result<(), String> {
        if matches!(payload, Value::Skipped) || !node.is_instance_valid() {
            return Ok(());
        }
        let arguments = [
            actor.to_variant(),
            node.to_variant(),
            payload.build(&Variant::nil()),
            version.to_variant(),
        ];
        failure(&engine::try_call(&self.object, name!("_restore"), &arguments)?).map_or(Ok(()), Err)
    }
}
