//! Finds the nodes that a script's variables hold, and exchanges those that have been replaced.

use crate::engine::variables::{Access, access, read_as};
use crate::engine::{self, name, reflect};
use crate::runtime::runtime;
use crate::value::{self, connection::Connection};
use godot::classes::Script;
use godot::global::is_same;
use godot::prelude::*;
use rustc_hash::FxHashSet;
use std::rc::Rc;
use wsrf_core::snapshot::MAX_NESTING;

/// A variable's values are read up to this number, so that a large table of data costs little.
const MAX_VALUES: usize = 100_000;
/// Each node that is found raises that number by this much.
const VALUES_PER_NODE: usize = 64;

type Variable = (StringName, Access);

/// The variables of a script that can hold a node, directly or inside another value.
pub struct Candidates {
    members: Vec<Variable>,
    statics: Vec<Variable>,
}

fn candidates(script: &Gd<Script>) -> Rc<Candidates> {
    let read = || {
        let may_hold = |variable: &&reflect::Property| {
            use VariantType as Type;
            matches!(variable.declared, Type::NIL | Type::OBJECT | Type::ARRAY | Type::DICTIONARY)
        };
        // A getter is game code that may count on being called at certain times only. That of an
        // exported variable has to work at any time, since the editor calls it too.
        let with_access = |variable: &reflect::Property| match access(script, &variable.name) {
            Access::Accessors if !variable.is_stored() => (variable.name.clone(), Access::Stored),
            access => (variable.name.clone(), access),
        };
        let members = reflect::variables(script).iter().filter(may_hold).map(with_access).collect();
        let statics = reflect::properties(script);
        let statics = statics.iter().filter(may_hold).filter(|variable| {
            variable.is_variable() && !script.has_method(&format!("@{}_getter", variable.name))
        });
        let statics = statics.map(|variable| (variable.name.clone(), Access::Direct)).collect();
        Rc::new(Candidates { members, statics })
    };
    runtime()
        .apply
        .candidates
        .with(|all| all.entry(script.instance_id()).or_insert_with(read).clone())
}

/// Whether the node's script has a variable that can hold a node.
pub(super) fn can_hold_nodes(node: &Gd<Node>) -> bool {
    reflect::script_of(node).is_some_and(|script| {
        let found = candidates(&script);
        !found.members.is_empty() || !found.statics.is_empty()
    })
}

/// Reads the variables of one node after another.
pub(super) struct Search<'a> {
    /// The node that has taken the place of an old one.
    successor: &'a dyn Fn(InstanceId) -> Option<InstanceId>,
    /// An object that several nodes share is read for the first of them only.
    seen: FxHashSet<InstanceId>,
    /// The containers around the value that is being read, since one may hold itself.
    open: Vec<Variant>,
    /// The cost before the holder's variable that is being read.
    cost_before: usize,
    /// The nodes that the last holder refers to.
    pub targets: FxHashSet<InstanceId>,
    /// How many values the last holder has.
    pub cost: usize,
}

impl<'a> Search<'a> {
    pub fn new(successor: &'a dyn Fn(InstanceId) -> Option<InstanceId>) -> Self {
        let (seen, targets) = Default::default();
        Self { successor, seen, open: Vec::new(), cost_before: 0, targets, cost: 0 }
    }

    /// Runs game code, since variables may have setters.
    pub fn repair(&mut self, holder: &Gd<Node>) {
        self.targets = FxHashSet::default();
        self.cost = 0;
        self.repair_object(&holder.clone().upcast(), 0);
    }

    fn repair_object(&mut self, object: &Gd<Object>, depth: usize) {
        let Some(script) = reflect::script_of(object) else {
            return;
        };
        let found = candidates(&script);
        found.members.iter().for_each(|variable| self.repair_variable(object, variable, depth));
        if !found.statics.is_empty() && self.seen.insert(script.instance_id()) {
            let script = script.upcast();
            found
                .statics
                .iter()
                .for_each(|variable| self.repair_variable(&script, variable, depth));
        }
    }

    fn repair_variable(&mut self, object: &Gd<Object>, (name, access): &Variable, depth: usize) {
        if depth == 0 {
            self.cost_before = self.cost;
        }
        let Some(new) = self.repair_value(&read_as(object, name, *access), depth) else {
            return;
        };
        // A setter often connects to its new value, and the respawn has carried that connection over.
        let has_setter =
            object.is_instance_valid() && object.has_method(&format!("@{name}_setter"));
        let mut carried = if has_setter { Connection::outgoing(&new) } else { Vec::new() };
        carried.retain(|connection| {
            connection.target.id() == object.instance_id() && !connection.is_from_editor()
        });
        carried.iter().for_each(Connection::cut);
        engine::set(object, name, &new.to_variant());
        carried.iter().filter(|connection| !connection.has_twin()).for_each(Connection::make);
    }

    /// Repairs what is inside the value in place. Returns the successor if it is an old node itself.
    fn repair_value(&mut self, value: &Variant, depth: usize) -> Option<Gd<Node>> {
        self.cost += 1;
        let may_go_on = depth < MAX_NESTING && !self.is_exhausted();
        match value.get_type() {
            kind @ (VariantType::ARRAY | VariantType::DICTIONARY)
                if may_go_on && !self.open.iter().any(|outer| is_same(outer, value)) =>
            {
                self.open.push(value.clone());
                match kind {
                    VariantType::ARRAY => self.repair_array(value, depth + 1),
                    _ => self.repair_dictionary(value, depth + 1),
                }
                self.open.pop();
            }
            VariantType::OBJECT => {
                let id = value.object_id_unchecked()?;
                if !id.is_ref_counted() && (engine::node(id).is_some() || !id.lookup_validity()) {
                    let successor = (self.successor)(id);
                    self.targets.insert(successor.unwrap_or(id));
                    return engine::node(successor?);
                }
                if may_go_on && self.seen.insert(id) {
                    self.repair_object(&value.try_to().ok()?, depth + 1);
                }
            }
            _ => {}
        }
        None
    }

    fn is_exhausted(&self) -> bool {
        self.cost - self.cost_before > MAX_VALUES + VALUES_PER_NODE * self.targets.len()
    }

    fn repair_array(&mut self, array: &Variant, depth: usize) {
        if !may_hold_nodes(array, name!("get_typed_builtin")) {
            return;
        }
        let items: AnyArray = array.to();
        let mut replaced = Vec::new();
        for (at, item) in items.iter_shared().enumerate() {
            replaced.extend(self.repair_value(&item, depth).map(|new| (at, item, new)));
            if self.is_exhausted() {
                break;
            }
        }
        if replaced.is_empty() || items.is_read_only() {
            return;
        }
        // An actor whose `_ready` adds it to a list must not be there twice.
        let present: FxHashSet<_> =
            items.iter_shared().filter_map(|item| item.object_id_unchecked()).collect();
        // A setter may have changed the array meanwhile.
        replaced.retain(|(at, old, _)| {
            items
                .get(*at)
                .is_some_and(|item| item.object_id_unchecked() == old.object_id_unchecked())
        });
        for (at, _, new) in replaced.into_iter().rev() {
            let at = (at as i64).to_variant();
            if present.contains(&new.instance_id_unchecked()) {
                array.call(name!("remove_at"), &[at]);
            } else if new.is_instance_valid() {
                array.call(name!("set"), &[at, new.to_variant()]);
            }
        }
    }

    fn repair_dictionary(&mut self, dictionary: &Variant, depth: usize) {
        let getters = [name!("get_typed_key_builtin"), name!("get_typed_value_builtin")];
        if !getters.iter().any(|getter| may_hold_nodes(dictionary, getter)) {
            return;
        }
        let mut items = value::items_of(dictionary);
        let mut is_changed = false;
        for item in &mut items {
            if let Some(new) = self.repair_value(item, depth) {
                (*item, is_changed) = (new.to_variant(), true);
            }
        }
        if !is_changed || dictionary.call(name!("is_read_only"), &[]).booleanize() {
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

fn may_hold_nodes(container: &Variant, type_getter: &StringName) -> bool {
    use VariantType as Type;
    let kind = Type::try_from_ord(container.call(type_getter, &[]).to());
    matches!(kind, Some(Type::NIL | Type::OBJECT | Type::ARRAY | Type::DICTIONARY))
}
