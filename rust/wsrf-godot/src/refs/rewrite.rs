//! Goes through what a holder leads to, and puts each successor in the place of what it replaces.
//! Arrays, dictionaries and script objects are changed in place.

use super::connection::{self, Connection};
use super::successors;
use crate::engine::signals::{self, Callee};
use crate::engine::variables::{Access, access, read_as};
use crate::engine::{self, name, reflect};
use crate::runtime::runtime;
use crate::state::value::{self, LiveKey};
use godot::builtin::AnyArray;
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// A node's variable is read up to this number of values, so that a large table costs little.
const MAX_VALUES: usize = 100_000;

/// Each node that is found raises that number by this much.
const VALUES_PER_NODE: usize = 64;

type Variable = (StringName, Access);

/// The variables of a script that can hold a node, directly or inside another value.
pub struct Candidates {
    members: Vec<Variable>,
    statics: Vec<Variable>,
}

fn may_hold_node(kind: VariantType) -> bool {
    use VariantType as Type;
    [Type::NIL, Type::OBJECT, Type::ARRAY, Type::DICTIONARY, Type::CALLABLE, Type::SIGNAL]
        .contains(&kind)
}

/// `None` if the object has no script.
fn candidates<T: Inherits<Object>>(object: &Gd<T>) -> Option<Rc<Candidates>> {
    let id = engine::raw::script_id(object)?;
    let read = || {
        let script = &reflect::script_of(object)?;
        let may_hold = |variable: &&reflect::Property| may_hold_node(variable.declared);
        let with_access = |it: &reflect::Property| (it.name.clone(), access(script, &it.name));
        let members = reflect::variables(script).iter().filter(may_hold).map(with_access).collect();
        let statics = reflect::properties(script);
        let statics = statics.iter().filter(may_hold).filter(|variable| {
            variable.is_variable() && !script.has_method(&format!("@{}_getter", variable.name))
        });
        let statics = statics.map(|variable| (variable.name.clone(), Access::Direct)).collect();
        let found = Rc::new(Candidates { members, statics });
        runtime().refs.candidates.with(|all| all.insert(id, found.clone()));
        Some(found)
    };
    runtime().refs.candidates.read(|all| all.get(&id).cloned()).or_else(read)
}

/// Whether the node's script has a variable that can hold a node.
pub(super) fn can_hold_nodes(node: &Gd<Node>) -> bool {
    candidates(node).is_some_and(|found| !found.members.is_empty() || !found.statics.is_empty())
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Follows {
    /// An object may have been given to its holder for good, so it stays.
    Nodes,
    NodesAndObjects,
}

/// Rewrites one holder after another. It runs game code, since variables may have setters.
pub(super) struct Rewriter {
    follows: Follows,
    /// What several holders share is read for the first of them only. Each is held, so that its
    /// address cannot come to mean another.
    seen: FxHashMap<LiveKey, Variant>,
    /// The objects and containers that have been met and not looked into.
    waiting: Vec<Variant>,
    /// The cost at which the present variable is given up.
    limit: usize,
    /// The nodes that the last holder refers to.
    pub targets: FxHashSet<InstanceId>,
    /// How many values the last holder has.
    pub cost: usize,
}

impl Rewriter {
    pub fn new(follows: Follows) -> Self {
        let (seen, waiting, targets) = Default::default();
        Self { follows, seen, waiting, limit: 0, targets, cost: 0 }
    }

    pub fn rewrite_node(&mut self, holder: &Gd<Node>) {
        self.targets.clear();
        self.cost = 0;
        for (object, (name, access)) in self.variables_of(&holder.clone().upcast()) {
            self.rewrite_variable(&object, &name, read_as(&object, &name, access));
        }
    }

    /// `live` is what the variable holds.
    pub fn rewrite_variable(&mut self, holder: &Gd<Object>, name: &StringName, live: Variant) {
        self.limit = self.cost + MAX_VALUES;
        self.assign(holder, name, &live);
        self.look_into_waiting();
    }

    /// For an object, an array or a dictionary of some state, which has no limit.
    pub fn rewrite_object(&mut self, holder: Variant) {
        self.limit = usize::MAX / 2;
        self.meet(&holder);
        self.look_into_waiting();
    }

    fn look_into_waiting(&mut self) {
        while let Some(holder) = self.waiting.pop().filter(|_| self.cost <= self.limit) {
            match holder.try_to::<Gd<Object>>() {
                Ok(holder) => {
                    for (object, (name, access)) in self.variables_of(&holder) {
                        self.assign(&object, &name, &read_as(&object, &name, access));
                    }
                }
                Err(_) if holder.get_type() == VariantType::ARRAY => self.rewrite_array(&holder),
                Err(_) => self.rewrite_dictionary(&holder),
            }
        }
        self.waiting.clear();
    }

    /// The object's own variables that are not [`Self::is_current`], and the static ones of its script
    /// if they have not been read.
    fn variables_of(&mut self, object: &Gd<Object>) -> Vec<(Gd<Object>, Variable)> {
        let Some(found) = candidates(object) else {
            return Vec::new();
        };
        let mut all: Vec<_> =
            engine::internals::with_variables(object.instance_id_unchecked(), |slots| {
                let is_due = |(_, access): &&Variable| {
                    !access.slot_in(slots).is_some_and(|it| self.is_current(it, true))
                };
                found.members.iter().filter(is_due).map(|it| (object.clone(), it.clone())).collect()
            });
        if let Some(script) =
            (!found.statics.is_empty()).then(|| reflect::script_of(object)).flatten()
            && self.seen.insert(LiveKey::Object(script.instance_id()), Variant::nil()).is_none()
        {
            all.extend(found.statics.iter().map(|it| (script.clone().upcast(), it.clone())));
        }
        all
    }

    /// Whether a glance shows that nothing in `live` has a successor, as it does for most values. It runs
    /// no game code, and notes the nodes that it meets.
    fn is_current(&mut self, live: &Variant, looks_inside: bool) -> bool {
        const FEW_ITEMS: usize = 16;
        let is_current = match engine::internals::object_id(live) {
            Some(id) => {
                !value::is_object(id)
                    && successors::of_node(id).is_none()
                    && engine::node(id).is_some()
            }
            None if value::is_container(live) => {
                looks_inside
                    && self.follows == Follows::Nodes
                    && value::with_items(live, |mut items| {
                        items.len() <= FEW_ITEMS && items.all(|it| self.is_current(it, false))
                    })
            }
            None => ![VariantType::CALLABLE, VariantType::SIGNAL].contains(&live.get_type()),
        };
        if is_current {
            self.cost += 1;
            self.targets.extend(engine::internals::object_id(live));
        }
        is_current
    }

    fn assign(&mut self, holder: &Gd<Object>, name: &StringName, live: &Variant) {
        let Some(new) = self.successor(live).filter(|_| holder.is_instance_valid()) else {
            return;
        };
        // A setter often connects to its new value, and the respawn has carried that connection over.
        let has_setter = holder.has_method(&format!("@{name}_setter"));
        let node = new.object_id_unchecked().and_then(engine::node).filter(|_| has_setter);
        let mut carried = node.as_ref().map(Connection::outgoing).unwrap_or_default();
        carried.retain(|it| it.target.id() == holder.instance_id() && !it.is_from_editor());
        carried.iter().for_each(Connection::cut);
        engine::set(holder, name, &new);
        connection::make_missing(&carried);
    }

    /// What is to stand in the place of `live`, if anything. What it leads to is looked into later.
    fn successor(&mut self, live: &Variant) -> Option<Variant> {
        self.cost += 1;
        match live.get_type() {
            VariantType::CALLABLE => self.successor_of_method(&live.to()),
            VariantType::SIGNAL => {
                let signal: Signal = live.to();
                let new = self.successor_of_node(signal.object_id()?)?;
                Some(Signal::from_object_signal(&new, &signal.name()).to_variant())
            }
            VariantType::OBJECT if is_node(live.object_id_unchecked()?) => {
                Some(self.successor_of_node(live.object_id_unchecked()?)?.to_variant())
            }
            VariantType::OBJECT | VariantType::ARRAY | VariantType::DICTIONARY => {
                let key = LiveKey::of(live).filter(|_| self.follows == Follows::NodesAndObjects);
                let new = key.and_then(successors::of_object);
                self.meet(new.as_ref().unwrap_or(live));
                new
            }
            _ => None,
        }
    }

    fn successor_of_node(&mut self, old: InstanceId) -> Option<Gd<Node>> {
        let new = is_node(old).then(|| successors::of_node(old))?;
        if self.targets.insert(new.unwrap_or(old)) {
            self.limit += VALUES_PER_NODE;
        }
        engine::node(new?)
    }

    fn successor_of_method(&mut self, callable: &Callable) -> Option<Variant> {
        let Callee::Method(mut method) = Callee::of(callable) else {
            return None;
        };
        let target = self.successor_of_node(method.target).map(|new| new.instance_id());
        let mut is_changed = target.is_some();
        method.target = target.unwrap_or(method.target);
        for argument in &mut method.bound {
            if let Some(new) = self.successor(argument) {
                (*argument, is_changed) = (new, true);
            }
        }
        Some(method.callable().filter(|_| is_changed)?.to_variant())
    }

    fn meet(&mut self, holder: &Variant) {
        let key = holder.object_id_unchecked().map(LiveKey::Object).or_else(|| LiveKey::of(holder));
        if key.is_none_or(|key| self.seen.insert(key, holder.clone()).is_none()) {
            self.waiting.push(holder.clone());
        }
    }

    fn rewrite_array(&mut self, array: &Variant) {
        if !may_have_nodes(array, name!("get_typed_builtin")) {
            return;
        }
        let items: AnyArray = array.to();
        let mut replaced = Vec::new();
        for (at, item) in items.iter_shared().enumerate() {
            replaced.extend(self.successor(&item).map(|new| (at as i64, new)));
            if self.cost > self.limit {
                break;
            }
        }
        if replaced.is_empty() || items.is_read_only() {
            return;
        }
        // An actor whose `_ready` adds it to a list must not be there twice.
        let nodes = items.iter_shared().filter_map(|item| item.object_id_unchecked());
        let present: FxHashSet<_> = nodes.filter(|id| !id.is_ref_counted()).collect();
        for (at, new) in replaced.into_iter().rev() {
            if new.object_id_unchecked().is_some_and(|new| present.contains(&new)) {
                array.call(name!("remove_at"), &[at.to_variant()]);
            } else {
                array.call(name!("set"), &[at.to_variant(), new]);
            }
        }
    }

    fn rewrite_dictionary(&mut self, dictionary: &Variant) {
        let getters = [name!("get_typed_key_builtin"), name!("get_typed_value_builtin")];
        if !value::is_container(dictionary)
            || !getters.iter().any(|it| may_have_nodes(dictionary, it))
        {
            return;
        }
        let mut items = value::items_of(dictionary);
        let mut is_changed = false;
        for item in &mut items {
            if let Some(new) = self.successor(item) {
                (*item, is_changed) = (new, true);
            }
        }
        if !is_changed || value::is_read_only(dictionary) {
            return;
        }
        // Filling it again keeps the order of its keys. A typed one refuses a freed object, which
        // may be an actor that respawns later, so there the entries are changed one by one.
        let is_freed =
            |item: &Variant| item.object_id_unchecked().is_some_and(|id| !id.lookup_validity());
        let is_typed = dictionary.call(name!("is_typed"), &[]).booleanize();
        if !is_typed || !items.iter().any(is_freed) {
            dictionary.call(name!("clear"), &[]);
        }
        for entry in items.chunks_exact(2).filter(|entry| !is_typed || !entry.iter().any(is_freed))
        {
            dictionary.call(name!("set"), entry);
        }
    }
}

/// Nothing tells what a freed object was, so it counts as a node.
fn is_node(id: InstanceId) -> bool {
    !value::is_object(id) && (engine::node(id).is_some() || signals::object(id).is_none())
}

fn may_have_nodes(container: &Variant, type_getter: &StringName) -> bool {
    VariantType::try_from_ord(container.call(type_getter, &[]).to()).is_some_and(may_hold_node)
}
