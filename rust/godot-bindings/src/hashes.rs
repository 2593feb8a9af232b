//! A method's hash covers its default arguments, so it can differ in a double-precision engine.

use serde_json::Value;

/// Gives each method of `api` the hash that it has in `engine`. Names and types stay, so that the
/// same Rust compiles for both engines.
pub fn copy(engine: &Value, api: &mut Value) {
    match (engine, api) {
        (Value::Array(theirs), Value::Array(ours)) => {
            for item in ours.iter_mut().filter(|item| item["name"].is_string()) {
                if let Some(same) = theirs.iter().find(|other| other["name"] == item["name"]) {
                    copy(same, item);
                }
            }
        }
        (Value::Object(_), Value::Object(ours)) => {
            for (key, value) in ours {
                match key.as_str() {
                    "hash" => *value = engine[key].clone(),
                    "classes" | "builtin_classes" | "utility_functions" | "methods" => {
                        copy(&engine[key], value)
                    }
                    _ => {}
                }
            }
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn a_method_takes_the_hash_of_its_namesake_and_keeps_its_types() {
        let node = |methods| json!({"classes": [{"name": "Node3D", "methods": methods}]});
        let mut api = node(json!([
            {"name": "look_at", "hash": 1, "meta": "float"},
            {"name": "absent", "hash": 2},
        ]));
        let engine = node(json!([
            {"name": "added", "hash": 3},
            {"name": "look_at", "hash": 4, "meta": "double"},
        ]));
        super::copy(&engine, &mut api);
        let expected =
            json!([{"name": "look_at", "hash": 4, "meta": "float"}, {"name": "absent", "hash": 2}]);
        assert_eq!(api, node(expected));
    }
}
