//! Names the objects, nodes and classes that a state's values refer to.

use super::StateWriter;
use crate::save::objects::List;
use crate::save::site::Site;
use crate::save::sizes::Sizes;
use crate::save::values;
use crate::state::value::{self, NodeRef, ObjectRef, Value};
use godot::classes::Script;
use godot::prelude::*;
use std::rc::Rc;
use wsrf_core::address::NodeAddress;
use wsrf_core::snapshot::datum::NodeBase;
use wsrf_core::snapshot::{MAX_BYTES, ObjectName};

impl values::References for StateWriter<'_> {
    fn keep_copy(&mut self, resource: &Gd<Resource>) {
        self.all.looks += 1;
        if !value::is_reference_only(&resource.to_variant())
            && self.all.copied.insert(resource.instance_id())
        {
            self.to_copy.push(resource.clone());
        }
    }

    fn code(&mut self) -> u32 {
        *self
            .code
            .get_or_init(|| crate::save::entries::digest_of_scripts(self.baseline.script_ids()))
    }

    fn check_size(&mut self, property: &str, value: &Value, authored: &dyn Fn() -> Value) {
        if Sizes::may_refuse(property, value)
            && let Err(cause) = self.all.sizes.allow(property, value, &authored())
        {
            self.all.excess.get_or_insert(format!(
                "it has {cause} for a load. List that in excluded_properties"
            ));
        }
    }

    fn object(&mut self, object: &ObjectRef, site: &Site) -> Option<ObjectName> {
        if !self.all.names.contains_key(object) {
            let named = self.name(object)?;
            self.all.names.insert(object.clone(), named);
        }
        self.waiting.push_back((object.clone(), self.present, site.clone()));
        Some(self.all.names[object].0)
    }

    fn node(&mut self, node: &NodeRef) -> Option<Rc<NodeAddress>> {
        let positions = self.positions.get_or_init(|| self.baseline.positions());
        let paths = self.paths.get_or_init(|| self.baseline.paths());
        let spares = || {
            self.spares
                .get_or_init(|| self.baseline.spare_paths().map(|(path, id)| (id, path)).collect())
        };
        let path = positions
            .get(&node.id())
            .map(|&at| &paths[at as usize])
            .or_else(|| spares().get(&node.id()));
        let own = self.baseline.actor.zip(path);
        // A component goes by its path in the baseline, wherever it has been moved.
        let own = own.map(|(actor, path)| NodeAddress {
            base: NodeBase::Actor(actor.to_bytes()),
            path: path.clone(),
        });
        own.map(Rc::new).or_else(|| node.locate())
    }

    fn is_as_authored(&mut self, object: &ObjectRef) -> bool {
        if !object.is_in_file() {
            return false;
        }
        self.all.looks += 1;
        let is_in_baseline = self.list == List::Baseline && !self.delta.objects.is_empty();
        let Some(actor) = self.baseline.components[0]
            .node()
            .or_else(|| Some(crate::engine::tree()?.get_root()?.upcast()))
        else {
            return false;
        };
        if is_in_baseline {
            return false;
        }
        if object.row().is_none() {
            value::Claims::note_resource(&object.live(), &actor);
        }
        object.row().is_none_or(|(table, _)| {
            let known = self.all.untouched_tables.entry(Rc::as_ptr(&table));
            *known.or_insert_with(|| !table.leads_to_change())
        })
    }

    fn class_name(&mut self, script: &Gd<Script>) -> String {
        self.classes.name_of(script, self.baseline)
    }

    fn lose(&mut self, what: String) {
        self.lost.push(what);
    }

    fn is_full(&self, unfinished: usize) -> bool {
        self.all.size + unfinished > MAX_BYTES
    }
}
