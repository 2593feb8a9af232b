//! Notices a restored actor that is then freed by a coroutine from before the reset.
//!
//! The engine does not show a coroutine that waits for a `SceneTreeTimer`. So this goes by the
//! script's text, and by how soon after the reset the actor is freed.

use super::Watch;
use crate::engine::{self, name, reflect, variables};
use crate::state::capture::{Component, Stage};
use godot::classes::{SceneTreeTimer, Script};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::rc::Rc;
use wsrf_core::delayed_free::{self, DelayedFree};

/// How long to watch if the script does not tell how long it waits, in seconds.
const LONGEST_WAIT: f64 = 5.0;
/// A few frames, since a timer ends with a frame.
const MARGIN: f64 = 0.05;

/// For each script, its function that waits and then frees.
#[derive(Default)]
pub struct Scripts(FxHashMap<InstanceId, Option<DelayedFree>>);

/// An actor with such a script.
pub struct Suspect {
    function: DelayedFree,
    /// The variables that hold a flag, a count or a name, and each node's visibility.
    signs: Vec<(InstanceId, StringName)>,
    last_reset: RefCell<Option<LastReset>>,
}

struct LastReset {
    /// It runs out when no coroutine from before the reset can be waiting any more.
    timer: Gd<SceneTreeTimer>,
    signs: Vec<Variant>,
}

fn function_of(script: &Gd<Script>) -> Option<DelayedFree> {
    super::with(|watcher| {
        let known = watcher.scripts.0.entry(script.instance_id());
        known.or_insert_with(|| delayed_free::find(&script.get_source_code().to_string())).clone()
    })
}

impl Suspect {
    pub fn among(components: &[Component]) -> Option<Self> {
        let scripts = components.iter().filter_map(|it| reflect::script_of(&it.node()?));
        let mut with_bases = scripts
            .flat_map(|it| std::iter::successors(Some(it), |script| script.get_base_script()));
        let function = with_bases.find_map(|script| function_of(&script))?;
        let mut signs = Vec::new();
        for (component, handle) in components.iter().filter_map(|it| Some((it, it.handle()?))) {
            let fields = component.captured.fields().map(|(_, field)| field);
            let wanted = fields.filter(|it| it.stage == Stage::Script || &*it.label == "visible");
            signs.extend(wanted.map(|field| (handle.id(), field.name.clone())));
        }
        Some(Self { function, signs, last_reset: RefCell::default() })
    }

    fn read_signs(&self) -> Vec<Variant> {
        use VariantType as Type;
        let is_discrete = |value: &Variant| {
            matches!(value.get_type(), Type::BOOL | Type::INT | Type::STRING | Type::STRING_NAME)
        };
        let read = |(node, name): &(InstanceId, StringName)| {
            engine::node(*node).map(|node| variables::read(&node, name)).filter(is_discrete)
        };
        self.signs.iter().map(|sign| read(sign).unwrap_or_default()).collect()
    }

    /// A new death takes the whole wait, and changes some variable first.
    fn is_freed_from_before(&self, reset: &LastReset) -> bool {
        let time_left = reset.timer.get_time_left();
        let is_too_early = self.function.seconds.is_some() && time_left > 2.0 * MARGIN;
        is_too_early || (time_left > 0.0 && self.read_signs() == reset.signs)
    }
}

/// Call this after a reset of a living actor.
pub(super) fn expect(watch: &Rc<Watch>) {
    let actor = engine::node(watch.actor).filter(engine::in_tree);
    let (Some(suspect), Some(actor)) = (&watch.late_free, actor) else {
        return;
    };
    let seconds = suspect.function.seconds.unwrap_or(LONGEST_WAIT) + MARGIN;
    let Some(timer) = actor.get_tree().create_timer(seconds) else {
        return;
    };
    let reset = LastReset { timer, signs: suspect.read_signs() };
    if suspect.last_reset.replace(Some(reset)).is_none() {
        let watch = Rc::downgrade(watch);
        engine::once(&actor, name!("tree_exiting"), move || _ = watch.upgrade().and_then(on_exit));
    }
}

fn on_exit(watch: Rc<Watch>) -> Option<()> {
    let suspect = watch.late_free.as_ref()?;
    let reset = suspect.last_reset.take()?;
    if engine::node(watch.actor)?.is_queued_for_deletion() && suspect.is_freed_from_before(&reset) {
        watch.warn("", || {
            format!(
                "it was freed just after a reset had restored it, probably by {}(), which was \
                 waiting for a timer of the scene tree. Wait with \
                 \"await create_tween().tween_interval(seconds).finished\" instead, or change a \
                 variable before the await and have the policy's recreate at RECREATE_IF_CHANGED",
                suspect.function.name
            )
        });
    }
    Some(())
}
