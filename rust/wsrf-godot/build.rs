//! Tabulates the engine's node getters for `engine::raw`, from the API description that gdext uses.
//! Taking each signature from there, rather than writing it down, is what makes the calls sound.

use serde_json::Value;
use std::collections::{BTreeMap, HashMap};
use std::{env, fs, path::Path};

/// Methods that `engine::raw` knows how to call, although they are not plain getters.
const OTHERS: [(&str, &str); 15] = [
    ("Engine", "is_printing_error_messages"),
    ("Engine", "set_print_error_messages"),
    ("Node", "get_scene_file_path"),
    ("CanvasItem", "force_update_transform"),
    ("Node3D", "force_update_transform"),
    ("ClassDB", "class_has_method"),
    ("Object", "get"),
    ("Object", "set"),
    ("Object", "get_script"),
    ("Object", "has_meta"),
    ("Object", "has_connections"),
    ("Node", "get_index"),
    ("Node", "get_child"),
    ("Node", "get_child_count"),
    ("Object", "notify_property_list_changed"),
];

fn main() {
    let api = godot_bindings::whole_api();
    let classes: HashMap<&str, &Value> =
        list(&api, "classes").map(|c| (text(c, "name"), c)).collect();
    let inherits = |class: &str, base: &str| {
        let ancestry =
            std::iter::successors(classes.get(class), |c| classes.get(text(c, "inherits")));
        ancestry.into_iter().any(|c| text(c, "name") == base)
    };

    let mut rows = BTreeMap::new();
    for (&class, description) in &classes {
        if !inherits(class, "Node") && !OTHERS.iter().any(|other| other.0 == class) {
            continue;
        }
        let methods: HashMap<_, _> =
            list(description, "methods").map(|m| (text(m, "name"), m)).collect();
        let properties = list(description, "properties").filter_map(|property| {
            let getter = *methods.get(text(property, "getter"))?;
            Some((text(property, "name"), getter, property["index"].as_i64()))
        });
        for (name, method, index) in methods.iter().map(|(n, m)| (*n, *m, None)).chain(properties) {
            let is_special = OTHERS.contains(&(class, name));
            let kind = if is_special { Some("Other") } else { kind_of_getter(method, inherits) };
            if let Some(kind) = kind {
                let (method, hash, index) =
                    (text(method, "name"), &method["hash"], index.unwrap_or(0));
                rows.insert(
                    (class, name),
                    format!(
                        "({class:?}, {name:?}, {method:?}, {hash}, {index}, ReturnKind::{kind}),\n"
                    ),
                );
            }
        }
    }
    let table = format!("&[\n{}]", rows.into_values().collect::<String>());
    let out = Path::new(&env::var_os("OUT_DIR").expect("Cargo sets it")).join("getters.rs");
    fs::write(out, table).expect("OUT_DIR is writable");
    println!("cargo::rerun-if-changed=build.rs");
}

/// `None` unless the method only reads, and takes nothing or one integer.
fn kind_of_getter(method: &Value, inherits: impl Fn(&str, &str) -> bool) -> Option<&str> {
    let arguments: Vec<_> =
        list(method, "arguments").map(|argument| text(argument, "type")).collect();
    let reads = ["get_", "is_", "has_"].iter().any(|verb| text(method, "name").starts_with(verb));
    let is_plain = ["is_virtual", "is_static", "is_vararg"].iter().all(|flag| method[flag] != true);
    let takes_little = arguments.len() <= 1 && arguments.iter().all(|only| is_integer(only));
    let kind = match text(&method["return_value"], "type") {
        "bool" => "Bool",
        "float" => "Float",
        same @ ("Vector2" | "Vector3" | "Color" | "Transform3D" | "StringName" | "NodePath"
        | "Rect2" | "Quaternion") => same,
        "AABB" => "Aabb",
        returned if is_integer(returned) => "Int",
        returned if returned.starts_with("typedarray::") => "List",
        returned if inherits(returned, "Resource") => "Resource",
        returned if inherits(returned, "Node") => "Node",
        _ => return None,
    };
    (reads && is_plain && takes_little).then_some(kind)
}

fn list<'a>(value: &'a Value, key: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
    value[key].as_array().into_iter().flatten()
}

fn text<'a>(value: &'a Value, key: &str) -> &'a str {
    value[key].as_str().unwrap_or_default()
}

fn is_integer(name: &str) -> bool {
    name == "int" || name.starts_with("enum::") || name.starts_with("bitfield::")
}
