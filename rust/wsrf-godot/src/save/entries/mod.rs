//! An actor's state to and from a save's entries, which go by path, class and name.

mod connections;
pub(super) mod migrate;
mod place;
mod read;
mod set_up;
mod tweens;
mod write;

pub use place::{
    SavedPlace, member_of_wave, outer_actor, read_place, read_place_to_spawn, scene_of_member,
    tells_home, with_saved_carriers,
};
pub use read::read;
pub use set_up::{
    digest_of_scripts, drop_outdated, has_late_set_up, has_other_nodes, read_given,
    read_late_rolls, read_rolls, rolled_nodes, write_given, write_late_rolls, write_rolls,
};
pub use write::{Addresses, Extent, Writer, plain_entry};

use super::plain;
use crate::state::capture;
use godot::prelude::*;
use std::sync::Arc;
use wsrf_core::StableId;
use wsrf_core::ownership::Evidence;
use wsrf_core::snapshot::datum::Token;
use wsrf_core::snapshot::{Address, Entry};

// What is not a property's value goes under the node capturer, by a name that no property can have.
const STRUCTURE: &str = capture::NODE;
/// The version of an entry for a variable that has turned out to have no type.
const OF_ANY_TYPE: u32 = 2;
const PARENT: &str = "@parent";
const NAME: &str = "@name";
const ORDER: &str = "@order";
const MISSING: &str = "@missing";
const DISCONNECTED: &str = "@disconnected";
const CONNECTED: &str = "@connected";
const TWEEN: &str = "@tween";
const AWAIT: &str = "@await";
const DETACHED: &str = "@detached";
pub const REGIONS: &str = "@regions";
pub const PLACED_BY: &str = "@placed_by";
const TIED_TO: &str = "@tied_to";
const TIED_BY: &str = "@tied_by";

pub fn structure(component: &str, property: &str, value: &Variant) -> Entry {
    let address = Address {
        component: component.into(),
        class: "".into(),
        capturer: STRUCTURE.into(),
        version: 1,
        property: property.into(),
        game_version: 0,
    };
    let mut entry = Entry { address: Arc::new(address), value: Vec::new() };
    plain::write(value, &mut entry.value);
    entry
}

/// The entries that name the actor to which a spawned one is tied, and why.
pub fn tie_to((owner, evidence): (StableId, Evidence)) -> [Entry; 2] {
    [
        structure(".", TIED_TO, &owner.to_string().to_variant()),
        structure(".", TIED_BY, &evidence.bits().to_variant()),
    ]
}

/// The inverse of [`tie_to`]. Format 2 has no evidence.
pub fn owner_in(entries: &[Entry]) -> Option<(StableId, Evidence)> {
    let value = |name| value_of(entries, name);
    let owner = value(TIED_TO)?.to_string().parse().ok()?;
    let bits = value(TIED_BY).and_then(|bits| bits.try_to().ok()).unwrap_or(0);
    Some((owner, Evidence::from_bits_truncate(bits)))
}

/// The value of the first entry that has one of the names which no property can have.
pub fn value_of(entries: &[Entry], name: &str) -> Option<Variant> {
    plain_value(
        entries.iter().find(|it| is_structure(&it.address) && &*it.address.property == name)?,
    )
}

pub fn is_tween(entry: &Entry) -> bool {
    is_structure(&entry.address) && &*entry.address.property == TWEEN
}

/// Whether any entry is a connection, which can be read only while both of its ends are there.
pub fn has_connections(entries: &[Entry]) -> bool {
    entries.iter().any(|it| is_structure(&it.address) && &*it.address.property == CONNECTED)
}

fn describe(component: &str, property: &str) -> String {
    if component == "." { property.to_owned() } else { format!("{component}:{property}") }
}

pub fn plain_value(entry: &Entry) -> Option<Variant> {
    plain::read(&Token::read(&mut &entry.value[..]).ok()?)
}

fn is_structure(address: &Address) -> bool {
    &*address.capturer == STRUCTURE && address.property.starts_with('@')
}
