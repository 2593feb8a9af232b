//! Finds the variables that a GDScript sets up in a way that a baseline cannot stand for.

const SET_UP: [&str; 3] = ["func _init(", "func _enter_tree(", "func _ready("];
const ROLLS: [&str; 5] = ["randi", "randf", "pick_random(", "rand_weighted(", "shuffle("];
const WRITES: [&str; 7] = ["= ", "+=", "-=", "*=", ".append", ".push_", ".assign("];

/// What is wrong with the way that a variable is set up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// It is rolled at random, so each run of the game has another baseline.
    Rolled,
    /// It is written after an `await`, and so after the baseline was taken.
    Late,
}

/// The names that such lines begin with. Some may be local variables.
pub fn faults(source: &str) -> Vec<(&str, Fault)> {
    let (mut is_set_up, mut has_waited, mut found) = (false, false, Vec::new());
    // A script that chooses its seed may well get the same values each time.
    let is_seeded = source.contains("seed");
    for line in source.lines().map(|line| line.split('#').next().unwrap_or_default()) {
        let is_indented = line.starts_with([' ', '\t']) || line.trim().is_empty();
        if !is_indented {
            (is_set_up, has_waited) = (SET_UP.iter().any(|start| line.starts_with(start)), false);
        }
        let statement = match line.split_once("var ") {
            Some((_, declared)) if !is_indented => declared,
            _ if is_set_up && is_indented => line.trim().trim_start_matches("self."),
            _ => continue,
        };
        // A `ready` signal comes in the same frame, and an endless loop is play rather than set-up.
        has_waited |= statement.contains("await ") && !statement.ends_with("ready");
        is_set_up &= !statement.starts_with("while ");
        let end = statement.find(|c: char| !c.is_alphanumeric() && c != '_');
        let (name, rest) = statement.split_at(end.unwrap_or(statement.len()));
        if has_waited && WRITES.iter().any(|write| rest.trim_start().starts_with(write)) {
            found.push((name, Fault::Late));
        } else if !is_seeded && ROLLS.iter().any(|roll| rest.contains(roll)) {
            found.push((name, Fault::Rolled));
        }
    }
    found
}
