//! Every property that a scene file would store of a node, and that no other capturer names.

use super::{cameras, cells, joints, navigation};
use crate::engine;
use crate::engine::IsA;
use crate::engine::raw::{self, Getter, ReturnKind};
use crate::engine::reflect;
use crate::runtime::runtime;
use crate::state::capture::rules::{BuiltinCapturer, Write};
use crate::state::capture::{Field, Stage};
use crate::state::value::{identical, items_of};
use godot::classes::ClassDb;
use godot::classes::class_db::ApiType;
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyUsageFlags as Usage};
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// The rules are for what a plain write cannot restore. [`fields`] finds the rest.
pub const STORED: BuiltinCapturer = BuiltinCapturer {
    id: super::STORED,
    rules: &[
        cells::TILES,
        cells::GRID_MAP,
        cameras::CAMERA_2D,
        cameras::CAMERA_3D,
        cameras::REMOTE,
        navigation::AGENT,
        super::soft_body::SOFT_BODY,
    ],
};

/// A save must not decide which files or addresses a game opens. The engine gives these no hint.
const ADDRESSES: [&str; 3] = ["uri", "root_subfolder", "access"];

/// The engine works these out, or changes them by itself. Restoring them is useless or harmful.
const ENGINE_DRIVEN: [(&str, &[&str]); 15] = [
    ("Control", &["layout_mode", "anchors_preset"]),
    ("Node3D", &["rotation_edit_mode"]),
    ("CanvasLayer", &["transform"]),
    ("CPUParticles2D", &["seed"]),
    ("CPUParticles3D", &["seed"]),
    ("GPUParticles2D", &["seed"]),
    ("GPUParticles3D", &["seed"]),
    ("Parallax2D", &["screen_offset"]),
    ("PhysicalBone3D", &["linear_velocity", "angular_velocity"]),
    ("ShapeCast2D", &["collision_result"]),
    ("ShapeCast3D", &["collision_result"]),
    ("SplitContainer", &["split_offset"]),
    ("SubViewport", &["size"]),
    (
        "Window",
        &[
            "mode",
            "position",
            "size",
            "current_screen",
            "min_size",
            "max_size",
            "content_scale_size",
        ],
    ),
    ("XROrigin3D", &["current", "world_scale"]),
];

/// These have items without a property that counts them.
const CLASSES_WITH_ITEMS: [&str; 2] = ["TileMap", "GraphNode"];
/// No property can have this name.
pub const ITEMS: &str = "items/properties";
const THEME_OVERRIDE: &str = "theme_override_";

/// The properties that each native class declares itself.
pub type Declared = FxHashMap<String, Rc<[Listed]>>;

pub struct Listed {
    name: String,
    is_variant: bool,
    usage: u64,
    is_file: bool,
}

impl Listed {
    fn all(list: &Array<VarDictionary>) -> Vec<Self> {
        let files = [
            PropertyHint::FILE,
            PropertyHint::FILE_PATH,
            PropertyHint::DIR,
            PropertyHint::GLOBAL_FILE,
            PropertyHint::GLOBAL_DIR,
            PropertyHint::SAVE_FILE,
            PropertyHint::GLOBAL_SAVE_FILE,
        ];
        let keys = ["name", "type", "usage", "hint"].map(|key| key.to_variant());
        let parse = |entry: VarDictionary| {
            let [name, kind, usage, hint] = keys.each_ref().map(|key| entry.at(key));
            Self {
                name: name.to_string(),
                is_variant: kind.to::<i64>() == 0,
                usage: usage.to::<i64>() as u64,
                is_file: files.map(PropertyHint::ord).contains(&hint.to()),
            }
        };
        list.iter_shared().map(parse).collect()
    }

    fn declared_by(class: &str) -> Rc<[Self]> {
        let read = || {
            Self::all(
                &ClassDb::singleton().class_get_property_list_ex(class).no_inheritance(true).done(),
            )
            .into()
        };
        runtime()
            .capture
            .declared
            .with(|known| known.entry(class.to_owned()).or_insert_with(read).clone())
    }

    fn has(&self, usage: Usage) -> bool {
        self.usage & usage.ord() != 0
    }

    /// A save must not name a file or an address for the game to open.
    fn may_be_written(&self) -> bool {
        !self.has(Usage::READ_ONLY) && !self.is_file && !ADDRESSES.contains(&&*self.name)
    }
}

/// Whether a change of this property is no state of the game: the engine drives it, or it is for
/// the editor or for debugging.
fn is_not_state(node: &Gd<Node>, property: &str) -> bool {
    ["_", "editor_", "debug_"].iter().any(|prefix| property.starts_with(prefix))
        || ENGINE_DRIVEN.iter().any(|(class, all)| all.contains(&property) && node.is_a(class))
}

/// The fields for nodes of this one's class, beyond those that rules name.
pub fn fields(node: &Gd<Node>) -> Vec<Field> {
    let (classes, class) = (ClassDb::singleton(), raw::class_name(node));
    if class.begins_with("Wsrf") {
        return Vec::new();
    }
    // Base classes first, as a scene sets them.
    let lists = Vec::from_iter(
        reflect::class_ancestry(&class).iter().rev().map(|it| Listed::declared_by(it)),
    );
    let declared = lists.iter().flat_map(|list| list.iter());
    let mut taken: FxHashSet<String> = super::names_for(node).map(str::to_owned).collect();
    if taken.contains("draw_pass") {
        // The engine reports an error for each pass that is not there.
        taken.extend((1..=4).map(|pass| format!("draw_pass_{pass}")));
    }
    // A few, such as `sorting_offset`, are stored by some subclasses only.
    let listed = Listed::all(&node.get_property_list());
    let stored_here: FxHashSet<_> =
        listed.iter().filter(|it| it.has(Usage::STORAGE)).map(|it| &it.name).collect();
    let declared: Vec<_> = declared
        .filter(|it| it.has(Usage::STORAGE) || stored_here.contains(&it.name))
        .filter(|it| {
            it.may_be_written() && !is_not_state(node, &it.name) && !super::is_structure(&it.name)
        })
        .filter(|it| taken.insert(it.name.clone()))
        .collect();
    let mut fields: Vec<_> = declared.iter().map(|listed| field(node, listed)).collect();

    let is_addon = classes.class_get_api_type(&class) == ApiType::EXTENSION;
    let has_items = declared.iter().any(|listed| listed.has(Usage::ARRAY))
        || CLASSES_WITH_ITEMS.iter().any(|class| node.is_a(class))
        || (is_addon && !item_names(node).is_empty());
    if has_items {
        let plain = Field::new(ITEMS.into(), super::STORED, Stage::Looks);
        fields.push(Field { read: Some(read_items), write: Write::With(write_items), ..plain });
    }
    // Some, such as a listener's `current`, are listed only by the node itself.
    let is_own = |it: &&Listed| {
        let is_plain = it.has(Usage::STORAGE)
            && !it.has(Usage::SCRIPT_VARIABLE)
            && !it.name.contains('/')
            && it.name != "script";
        !has_items
            && is_plain
            && it.may_be_written()
            && !is_not_state(node, &it.name)
            && !super::is_structure(&it.name)
    };
    let own = listed.iter().filter(is_own).filter(|it| taken.insert(it.name.clone()));
    fields.extend(own.map(|listed| Field { is_optional: true, ..field(node, listed) }));
    let overrides = listed.iter().filter(|it| it.name.starts_with(THEME_OVERRIDE));
    // Nil stands for no override.
    fields.extend(overrides.map(|listed| Field { is_optional: true, ..field(node, listed) }));
    fields
}

fn field(node: &Gd<Node>, listed: &Listed) -> Field {
    let is_joint_end = ["node_a", "node_b"].contains(&&*listed.name) && joints::is_joint(node);
    Field {
        // The getter of a list tells only its length.
        getter: Getter::find(node, &listed.name).filter(|getter| getter.kind() != ReturnKind::List),
        write: if is_joint_end { Write::With(joints::write_end) } else { Write::Property },
        is_optional: listed.is_variant,
        ..Field::new(listed.name.as_str().into(), super::STORED, Stage::Looks)
    }
}

/// The properties that the node makes up as it goes, such as `item_3/text`. One that has its
/// default value is listed for the editor only.
fn item_names(node: &Gd<Node>) -> Vec<String> {
    let of_class =
        Listed::all(&ClassDb::singleton().class_get_property_list(&raw::class_name(node)));
    let of_class: FxHashSet<_> = of_class.into_iter().map(|listed| listed.name).collect();
    let is_item = |listed: &Listed| {
        let name = &*listed.name;
        (listed.has(Usage::STORAGE) || listed.has(Usage::EDITOR))
            && !listed.has(Usage::SCRIPT_VARIABLE)
            && listed.may_be_written()
            && !of_class.contains(name)
            && name != "script"
            && !name.starts_with(THEME_OVERRIDE)
            && !super::is_structure(name)
    };
    let listed = Listed::all(&node.get_property_list());
    listed.into_iter().filter(is_item).map(|listed| listed.name).collect()
}

fn read_items(node: &Gd<Node>, _: &StringName) -> Variant {
    let mut items = VarDictionary::new();
    for name in item_names(node) {
        items.set(&name.to_variant(), &engine::get(node, &name.as_str().into()));
    }
    items.to_variant()
}

/// Only the names that the node lists are written, since the dictionary may come from a save.
fn write_items(node: &Gd<Node>, _: &StringName, items: &Variant) {
    let items = items_of(items);
    let wanted: FxHashMap<_, _> =
        items.chunks_exact(2).map(|pair| (pair[0].to_string(), &pair[1])).collect();
    for name in item_names(node) {
        let property = StringName::from(&name);
        if let Some(value) = wanted.get(&name)
            && !identical(value, &engine::get(node, &property))
        {
            engine::set(node, &property, value);
        }
    }
}
