//! Notices a connection that play has made from an autoload to a script of an actor.
//! It ends with the node, while the variables that count on it are restored.

use super::{Occasion, Watch};
use crate::engine::signals::{self, Link};
use crate::engine::{self, reflect};
use crate::state::capture::Component;
use godot::prelude::*;
use rustc_hash::FxHashSet;

/// A component that has a script, with the connections that its set-up has made.
pub struct Listener {
    node: InstanceId,
    at_baseline: FxHashSet<Incoming>,
}

/// Told by text, so that a lambda that is connected again counts as one.
#[derive(PartialEq, Eq, Hash)]
struct Incoming {
    signal: String,
    callable: String,
}

impl Listener {
    pub fn of(component: &Component) -> Option<Self> {
        let node = component.node().filter(|node| reflect::script_of(node).is_some())?;
        Some(Self { node: node.instance_id(), at_baseline: incoming(&node).into_iter().collect() })
    }

    pub(super) fn check(&self, watch: &Watch, occasion: Occasion) {
        let now = engine::node(self.node).map(|node| incoming(&node)).unwrap_or_default();
        for Incoming { signal, .. } in now.iter().filter(|it| !self.at_baseline.contains(it)) {
            let fix =
                "Connect in _ready and test a variable, or connect again in _wsrf_restore_state";
            let loss = occasion.describe();
            watch.warn(signal, || format!("play has connected it to {signal}, and {loss}. {fix}"));
        }
    }
}

fn incoming(node: &Gd<Node>) -> Vec<Incoming> {
    let describe = |link: Link| {
        let (source, callable) = (signals::object(link.source)?, link.callable.to_string());
        let source = source.try_cast::<Node>().ok();
        let autoload = source.filter(|source| source != node && engine::is_autoload(source))?;
        let signal = format!("{}.{}", autoload.get_name(), link.signal);
        Some(Incoming { signal, callable })
    };
    signals::incoming(node.instance_id()).into_iter().filter_map(describe).collect()
}
