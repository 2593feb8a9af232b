//! What a save of the whole game has of the scene tree itself: its metadata, its focus and its pause.

use crate::actor::implicit::{self, game_pause};
use crate::engine::{self, name};
use crate::refs::address;
use crate::save::entries::{plain_value, structure};
use crate::world::{self, World};
use godot::classes::Control;
use godot::classes::control::FocusMode;
use godot::prelude::*;
use wsrf_core::address::NodeAddress;
use wsrf_core::snapshot::Entry;
use wsrf_core::snapshot::datum::Token;

const FOCUS: &str = "@focus";
const PAUSED: &str = "@paused";
/// Each entry of the tree's metadata goes by this and its name.
const METADATA: &str = "@metadata:";

/// The entries are kept, since the nodes that they name are there only once the load has ended.
pub struct TreeState(Vec<Entry>);

pub fn write(world: &World) -> Vec<Entry> {
    let Some(tree) = engine::tree().filter(|_| implicit::is_on()) else {
        return Vec::new();
    };
    let mut entries =
        Vec::from_iter(game_pause::is_saved().then(|| structure(".", PAUSED, &true.to_variant())));
    // In any other pause it is a menu's, which the load shuts.
    let focus = tree.get_root().filter(|_| !tree.is_paused() || game_pause::is_saved());
    let focus = focus.and_then(|it| it.gui_get_focus_owner());
    entries.extend(focus.and_then(|it| write_value(world, FOCUS, &it.to_variant())));
    let write =
        |name: StringName| write_value(world, &format!("{METADATA}{name}"), &tree.get_meta(&name));
    entries.extend(tree.get_meta_list().iter_shared().filter_map(write));
    entries
}

/// `None` unless it is a node that a load can find, a flag, a number or a text.
fn write_value(world: &World, name: &str, value: &Variant) -> Option<Entry> {
    let Some(node) = value.object_id_unchecked() else {
        return (value.get_type().ord() <= VariantType::STRING.ord())
            .then(|| structure(".", name, value));
    };
    let (NodeAddress { base, path }, _) = address::describe(world, &engine::node(node)?)?;
    let mut value = Vec::new();
    Token::Node { base, path: &path }.write(&mut value);
    Some(Entry { value, ..structure(".", name, &Variant::nil()) })
}

fn read_value(entry: &Entry) -> Option<Variant> {
    let Ok(Token::Node { base, path }) = Token::read(&mut &entry.value[..]) else {
        return plain_value(entry);
    };
    let node = address::follow(&world::with(|world| address::base_node(world, base))?, path)?;
    (!implicit::ignored::has(&node)).then(|| node.to_variant())
}

impl TreeState {
    pub fn read(note: &[Entry]) -> Self {
        let is_own = |it: &&Entry| {
            let name = &*it.address.property;
            implicit::is_on() && ([FOCUS, PAUSED].contains(&name) || name.starts_with(METADATA))
        };
        Self(note.iter().filter(is_own).cloned().collect())
    }

    fn value(&self, name: &str) -> Option<Variant> {
        read_value(self.0.iter().find(|it| &*it.address.property == name)?)
    }

    pub fn resume_metadata(&self) {
        let is_valid = |name: &&str| {
            name.to_variant().call(name!("is_valid_ascii_identifier"), &[]).booleanize()
        };
        for entry in &self.0 {
            if let Some(name) = entry.address.property.strip_prefix(METADATA).filter(is_valid)
                && let Some((mut tree, value)) = engine::tree().zip(read_value(entry))
            {
                tree.set_meta(name, &value);
            }
        }
    }

    pub fn resume_focus_and_pause(&self) {
        game_pause::resume(self.value(PAUSED).is_some());
        let can_have_it =
            |it: &Gd<Control>| it.is_visible_in_tree() && it.get_focus_mode() != FocusMode::NONE;
        let focus = self.value(FOCUS).and_then(|it| it.try_to().ok());
        focus.filter(can_have_it).into_iter().for_each(|mut it| it.grab_focus());
    }
}
