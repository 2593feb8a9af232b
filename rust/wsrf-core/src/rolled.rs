//! Finds the variables that a GDScript rolls at random as its node is set up.

const SET_UP: [&str; 3] = ["func _init(", "func _enter_tree(", "func _ready("];
const ROLLS: [&str; 5] = ["randi", "randf", "pick_random(", "rand_weighted(", "shuffle("];

/// The names that such lines begin with. Some may be local variables.
pub fn variables(source: &str) -> Vec<&str> {
    let (mut is_set_up, mut found) = (false, Vec::new());
    // A script that chooses its seed may well get the same values each time.
    let lines = source.lines().filter(|_| !source.contains("seed"));
    for line in lines.map(|line| line.split('#').next().unwrap_or_default()) {
        let is_indented = line.starts_with([' ', '\t']) || line.trim().is_empty();
        if !is_indented {
            is_set_up = SET_UP.iter().any(|start| line.starts_with(start));
        }
        let statement = match line.split_once("var ") {
            Some((_, declared)) if !is_indented => declared,
            _ if is_set_up && is_indented => line.trim_start().trim_start_matches("self."),
            _ => continue,
        };
        let name = statement.split(|c: char| !c.is_alphanumeric() && c != '_').next();
        let is_rolled =
            |name: &&str| ROLLS.iter().any(|roll| statement[name.len()..].contains(roll));
        found.extend(name.filter(is_rolled));
    }
    found
}
