//! Tabulates the engine's node getters for `engine::raw`, from the API description that gdext uses.
//! Taking each signature from there, rather than writing it down, is what makes the calls sound.

use serde_json::Value;
use std::collections::{BTreeMap, HashMap};
use std::{env, fs, path::Path};

fn main() {
    let json = gdextension_api::version_4_5::load_extension_api_json();
    let api: Value = serde_json::from_str(&json).expect("the API description is JSON");
    let classes: HashMap<&str, &Value> =
        list(&api, "classes").map(|c| (text(c, "name"), c)).collect();
    let inherits = |class: &str, base: &str| {
        let lineage =
            std::iter::successors(classes.get(class), |c| classes.get(text(c, "inherits")));
        lineage.into_iter().any(|c| text(c, "name") == base)
    };

    let mut rows = BTreeMap::new();
    for (&class, description) in &classes {
        if !inherits(class, "Node") && class != "Object" {
            continue;
        }
        let methods: HashMap<_, _> =
            list(description, "methods").map(|m| (text(m, "name"), m)).collect();
        let properties = list(description, "properties").filter_map(|property| {
            let getter = *methods.get(text(property, "getter"))?;
            Some((text(property, "name"), getter, property["index"].as_i64()))
        });
        for (name, method, index) in methods.iter().map(|(n, m)| (*n, *m, None)).chain(properties) {
            let arguments: Vec<_> = list(method, "arguments").map(|a| text(a, "type")).collect();
            let mut key = name.to_owned();
            let indexed = match arguments[..] {
                [] => false,
                [only] if is_integer(only) => true,
                [_] if ["get_index", "has_connections"].contains(&name) && ["Node", "Object"].contains(&class) => {
                    // `raw` knows what these two take. The mark keeps capturers from finding them.
                    key = format!("{name}(…)");
                    false
                }
                _ => continue,
            };
            let returned = text(&method["return_value"], "type");
            let kind = match returned {
                "bool" => "Bool",
                "float" => "Float",
                "Vector2" | "Vector3" | "Color" | "Transform3D" | "StringName" => returned,
                _ if is_integer(returned) => "Int",
                _ if returned.starts_with("typedarray::") => "List",
                _ if inherits(returned, "Resource") => "Resource",
                _ if inherits(returned, "Node") => "Node",
                _ => continue,
            };
            let method_name = text(method, "name");
            let reads = ["get_", "is_", "has_"].iter().any(|verb| method_name.starts_with(verb));
            if reads && ["is_virtual", "is_static", "is_vararg"].iter().all(|f| method[f] != true) {
                let argument =
                    if indexed { format!("Some({})", index.unwrap_or(0)) } else { "None".into() };
                let hash = &method["hash"];
                let row = format!(
                    "({class:?}, {key:?}, {method_name:?}, {hash}, {argument}, Kind::{kind}),\n"
                );
                rows.insert((class, key), row);
            }
        }
    }
    let table = format!("&[\n{}]", rows.into_values().collect::<String>());
    let out = Path::new(&env::var_os("OUT_DIR").expect("Cargo sets it")).join("getters.rs");
    fs::write(out, table).expect("OUT_DIR is writable");
    println!("cargo::rerun-if-changed=build.rs");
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
