//! A respawned actor's `_ready` may defer part of its set-up, which then runs on top of a baseline
//! that already includes it. Two deferred calls of our own bracket the actor's, and undo that.

use crate::capture::Delta;
use crate::engine;
use crate::value::link::Link;
use crate::world::{self, View};
use godot::prelude::*;
use std::cell::RefCell;
use std::rc::Rc;
use wsrf_core::Key;

#[derive(Clone)]
pub struct Encore(Rc<RefCell<Bracket>>);

struct Bracket {
    key: Key,
    actor: InstanceId,
    /// Connections to the actor that its `_ready` did not make, so that its set-up may yet.
    links: Vec<Link>,
    /// The actor's variables just before its deferred calls.
    state: Option<Delta>,
}

impl Encore {
    /// Call just before the actor enters the tree. `None` if it has no script that could defer anything.
    pub(super) fn open(key: Key, actor: InstanceId) -> Option<Self> {
        world::body(key, |body| {
            body.known.as_ref().filter(|known| known.baseline.is_scripted()).map(|_| ())
        })??;
        let encore =
            Self(Rc::new(RefCell::new(Bracket { key, actor, links: Vec::new(), state: None })));
        encore.defer(Bracket::before);
        Some(encore)
    }

    /// Call once the actor has entered and is bound to its baseline, before anything is connected.
    pub(super) fn close(&self) {
        let mut bracket = self.0.borrow_mut();
        bracket.links = world::body(bracket.key, |body| {
            let baseline = &body.known.as_ref()?.baseline;
            let own = baseline.positions();
            let crossing =
                body.rare().into_iter().flat_map(|rare| &rare.links).map(|(link, _)| link);
            let incoming =
                crossing.chain(&baseline.wires).filter(|link| own.contains_key(&link.target.id()));
            Some(incoming.filter(|link| !link.is_from_editor() && link.is_cut()).cloned().collect())
        })
        .flatten()
        .unwrap_or_default();
        self.defer(Bracket::after);
    }

    fn defer(&self, work: fn(&mut Bracket, View)) {
        let encore = self.clone();
        let call = move |_: &[&Variant]| {
            let mut bracket = encore.0.borrow_mut();
            let view =
                world::body(bracket.key, |body| body.view(false).filter(|_| !body.is_awaiting))
                    .flatten();
            view.filter(|view| view.nodes.actor.id() == bracket.actor)
                .into_iter()
                .for_each(|view| work(&mut bracket, view));
        };
        Callable::from_fn("WSRF", call).call_deferred(&[]);
    }
}

impl Bracket {
    fn before(&mut self, view: View) {
        self.state = Some(view.known.baseline.diff_variables());
        // One with a dying end would not be made again, and so be lost for the next respawn.
        self.links.retain(|link| {
            !link.is_cut()
                && ![&link.source, &link.target].iter().any(|end| engine::is_dying(end.id()))
        });
        self.links.iter().for_each(Link::cut);
    }

    fn after(&mut self, view: View) {
        let Some(state) = self.state.take() else {
            return;
        };
        self.links.iter().for_each(Link::make);
        view.known.baseline.restore_variables(&state);
    }
}
