//! What one object, array or dictionary holds. The objects inside it are only referred to, so
//! nothing here follows a cycle.

use super::Comparison;
use super::members::{self, Member};
use super::{TooBig, Value, Walker, items, items_of};
use crate::engine::variables::Access;
use crate::engine::{self, name};
use godot::prelude::*;
use std::rc::Rc;

#[derive(Clone, Default)]
pub struct Contents {
    /// `None` for a container.
    pub members: Option<Rc<[Member]>>,
    /// One for each member, an array's elements, or a dictionary's keys, each followed by its value.
    pub values: Rc<[Value]>,
    /// A container that a load has made becomes read-only once it is filled.
    pub is_read_only: bool,
}

/// The live values of an object's members, or a container's items. With `skips_accessors`, no getter
/// of a script runs even where its variables cannot be read otherwise.
pub fn live_values(live: &Variant, skips_accessors: bool) -> Vec<Variant> {
    let Some(object) = super::object(live) else {
        return items_of(live);
    };
    let read = |member: &Member| match member.access {
        Access::Accessors if skips_accessors => Variant::nil(),
        _ => member.read(&object),
    };
    members::members_of(&object).iter().map(read).collect()
}

impl Contents {
    /// Reads `live`. The objects that it holds are added to those that `walker` has met.
    pub fn read(live: &Variant, walker: &mut Walker) -> Result<Self, TooBig> {
        Self::read_mixed(live, live, walker)
    }

    /// Reads from `file` what a resource's file stores, and the rest from `live`.
    pub(super) fn read_mixed(
        live: &Variant,
        file: &Variant,
        walker: &mut Walker,
    ) -> Result<Self, TooBig> {
        let (Some(live), Some(file)) = (super::object(live), super::object(file)) else {
            let mut items = items_of(live);
            if items.iter().filter_map(Variant::object_id_unchecked).any(items::is_checkpoint) {
                items.clear();
            }
            return Ok(Self { values: walker.items(&items)?.into(), ..Self::default() });
        };
        let members = members::members_of(if members::is_dynamic(&file) { &file } else { &live });
        let read = |member: &Member| {
            let source = if member.is_stored { &file } else { &live };
            let value = member.read(source);
            walker.member(&value, member.is_variable, member.keeps_identity())
        };
        let values = members.iter().map(read).collect::<Result<_, _>>()?;
        Ok(Self { members: Some(members), values, is_read_only: false })
    }

    /// The live values that lie where these do. Empty if the container has another length now.
    pub fn counterparts(&self, live: &Variant) -> Vec<Variant> {
        match (&self.members, super::object(live)) {
            (Some(members), Some(object)) => {
                let read = |(member, value): (&Member, &Value)| match value {
                    Value::Plain(_) | Value::Skipped => Variant::nil(),
                    _ => member.read(&object),
                };
                members.iter().zip(&*self.values).map(read).collect()
            }
            _ => items_of(live),
        }
    }

    /// Whether writing this to `live` would change nothing.
    pub fn matches(&self, live: &Variant) -> bool {
        self.compare(live, Comparison::ToWrite)
    }

    pub fn compare(&self, live: &Variant, comparison: Comparison) -> bool {
        match (&self.members, super::object(live)) {
            (Some(members), Some(object)) => {
                members.iter().zip(&*self.values).all(|(member, value)| {
                    matches!(value, Value::Skipped)
                        || value.compare(&member.read(&object), comparison)
                })
            }
            // The variable that held a freed data node tells of that.
            (Some(_), None) => true,
            _ => items::all_match(&self.values, live, comparison) || is_read_only(live),
        }
    }

    /// Writes what differs, in place. Returns whether anything did.
    pub fn write(&self, live: &Variant) -> bool {
        let (Some(members), Some(object)) = (&self.members, super::object(live)) else {
            let differs = !self.matches(live) && !items::holds_unmanaged(live);
            if differs {
                let built = items::build_all(&self.values, live.get_type(), live);
                live.call(name!("clear"), &[]);
                items::append(live, built);
            }
            if self.is_read_only {
                live.call(name!("make_read_only"), &[]);
            }
            return differs;
        };
        let shown_by = super::pictures::showing(&object, self);
        let (is_dynamic, mut wrote) = (members::is_dynamic(&object), false);
        let mut listed: Option<Rc<[Member]>> = None;
        for (member, value) in members.iter().zip(&*self.values) {
            let old = member.read(&object);
            if value.matches(&old) {
                continue;
            }
            // A save may name any property. A new shader or point count brings more of them.
            let has = |all: &Rc<[Member]>| all.iter().any(|known| known.name == member.name);
            if is_dynamic && !has(listed.get_or_insert_with(|| members::members_of(&object))) {
                continue;
            }
            value.assign(&old, |value| member.write(&object, value));
            listed = listed.filter(|_| member.name.contains("/"));
            wrote = true;
        }
        for texture in shown_by {
            engine::call(&texture, name!("set_image"), std::slice::from_ref(live));
        }
        wrote
    }
}

/// Whether `live` is a container that nobody can change.
pub fn is_read_only(live: &Variant) -> bool {
    engine::internals::is_read_only(live).unwrap_or_else(|| {
        super::is_container(live) && live.call(name!("is_read_only"), &[]).booleanize()
    })
}
