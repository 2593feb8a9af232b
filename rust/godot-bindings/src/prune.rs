//! Takes classes out of the engine's API description.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

/// Keeps the named classes and their ancestors. A member that mentions any other class goes too.
pub fn keep_classes<'a>(api: &mut Value, names: impl Iterator<Item = &'a str>) {
    let parents: HashMap<&str, &str> =
        list(&api["classes"]).map(|class| (text(class, "name"), text(class, "inherits"))).collect();
    let mut dropped: HashSet<String> = parents.keys().map(|&name| name.to_owned()).collect();
    for mut name in names {
        assert!(parents.contains_key(name), "classes.txt: Godot has no class named {name}");
        while let Some(parent) = parents.get(name) {
            dropped.remove(name);
            name = parent;
        }
    }

    // A type is spelled like `Node`, `enum::Node.ProcessMode` or `typedarray::Node`.
    let is_kept = |spelling: &str| {
        let mut parts = spelling.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '.');
        parts.all(|part| !dropped.contains(part.split('.').next().unwrap_or(part)))
    };
    let mentions_only_kept = |member: &Value| {
        let mut typed = list(&member["arguments"]).chain([&member["return_value"], member]);
        typed.all(|item| is_kept(text(item, "type")))
    };
    retain(api, "classes", |class| is_kept(text(class, "name")));
    retain(api, "singletons", mentions_only_kept);
    retain(api, "native_structures", |structure| is_kept(text(structure, "format")));
    for class in api["classes"].as_array_mut().into_iter().flatten() {
        for members in ["methods", "signals", "properties"] {
            retain(class, members, mentions_only_kept);
        }
    }
}

fn retain(owner: &mut Value, key: &str, keep: impl Fn(&Value) -> bool) {
    if let Some(Value::Array(items)) = owner.get_mut(key) {
        items.retain(keep);
    }
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn text<'a>(value: &'a Value, key: &str) -> &'a str {
    value[key].as_str().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(items: &Value) -> Vec<&str> {
        list(items).map(|item| text(item, "name")).collect()
    }

    #[test]
    fn a_class_keeps_its_ancestors_and_loses_the_methods_that_need_other_classes() {
        let mut api = crate::whole_api();
        keep_classes(&mut api, ["Timer"].into_iter());
        assert_eq!(names(&api["classes"]), ["Timer", "Node", "Object"]);
        assert_eq!(names(&api["singletons"]), [""; 0]);
        let methods = names(&api["classes"][1]["methods"]);
        let has =
            ["get_children", "set_process_mode", "get_tree"].map(|name| methods.contains(&name));
        assert_eq!(has, [true, true, false]);
    }

    #[test]
    #[should_panic = "Godot has no class named Os"]
    fn a_misspelled_class_is_named() {
        keep_classes(&mut crate::whole_api(), ["Os"].into_iter());
    }
}
