//! Where in its code a call waits.

use crate::engine::{IsA, internals, reflect, signals};
use godot::classes::{Engine, Os};
use godot::prelude::*;
use std::cmp::Ordering;

/// Each function with the position of its `await`, from the outermost to the one that it has called.
#[derive(PartialEq)]
pub struct Place(pub Vec<(GString, i32)>);

impl Place {
    /// `state` must be that of a waiting function.
    pub fn of(state: InstanceId) -> Option<Self> {
        let inner = |&state: &InstanceId| {
            let source = signals::incoming(state).pop()?.source;
            signals::object(source).filter(|it| it.is_a("GDScriptFunctionState"))?;
            internals::present_state(source)
        };
        let describe = |state| {
            Some((GString::from(&internals::function_of(state)), internals::position_of(state)?))
        };
        std::iter::successors(Some(state), inner).map(describe).collect::<Option<_>>().map(Self)
    }

    /// `Less` if going on may lead to `goal`. Functions may call each other in any order.
    pub fn compare(&self, goal: &Self) -> Ordering {
        match self.0.iter().zip(&goal.0).find(|(own, goal)| own != goal) {
            Some((own, goal)) if own.0 == goal.0 => own.1.cmp(&goal.1),
            Some(_) => Ordering::Less,
            None => Ordering::Equal,
        }
    }
}

/// A position means something only in the same code, as the same build of the engine compiles it.
pub fn version_of(host: &Gd<Object>) -> i64 {
    let script = reflect::script_of(host).map(|it| internals::outermost_class(&it).instance_id());
    let code = crate::save::digest_of_scripts(script.into_iter());
    let engine =
        Engine::singleton().get_version_info().at("hex").try_to::<i64>().unwrap_or_default();
    (engine << 33) | (i64::from(Os::singleton().is_debug_build()) << 32) | i64::from(code)
}
