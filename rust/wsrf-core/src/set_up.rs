//! Finds what a GDScript sets up in a way that a baseline cannot stand for.

const SET_UP: [&str; 3] = ["func _init(", "func _enter_tree(", "func _ready("];
const ROLLS: [&str; 5] = ["randi", "randf", "pick_random(", "rand_weighted(", "shuffle("];

/// What is wrong with the way that something is set up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// It is rolled at random, so each run of the game has another baseline.
    Rolled,
    /// A node is added after more than a frame, so it cannot be told from one that play adds.
    LateNode,
}

/// The names that such lines begin with. Some may be local variables. A late node has no name.
pub fn faults(source: &str) -> Vec<(&str, Fault)> {
    let (mut is_set_up, mut found) = (false, Vec::new());
    // Each earlier statement of the blocks around this one: its indentation, and the wait so far.
    let mut earlier: Vec<(usize, usize)> = Vec::new();
    // A script that chooses its seed may well get the same values each time.
    let is_seeded = source.contains("seed");
    let keeps_nodes = source.contains("wsrf_keep");
    for line in source.lines().map(|line| line.split('#').next().unwrap_or_default()) {
        if line.trim().is_empty() {
            continue;
        }
        let indentation = line.len() - line.trim_start().len();
        let is_indented = indentation > 0;
        if !is_indented {
            is_set_up = SET_UP.iter().any(|start| line.starts_with(start));
        }
        // A branch that has ended may not have been taken.
        earlier.truncate(earlier.partition_point(|&(own, _)| own <= indentation && is_indented));
        let statement = match line.split_once("var ") {
            Some((_, declared)) if !is_indented => declared,
            _ if is_set_up && is_indented => line.trim().trim_start_matches("self."),
            _ => continue,
        };
        let frames = earlier.last().map_or(0, |&(_, frames)| frames) + least_frames(statement);
        earlier.push((indentation, frames));
        // An endless loop is play rather than set-up.
        is_set_up &= !statement.starts_with("while ");
        let end = statement.find(|c: char| !c.is_alphanumeric() && c != '_');
        let (name, rest) = statement.split_at(end.unwrap_or(statement.len()));
        if frames > 1 && !keeps_nodes && statement.contains("add_child") {
            found.push(("", Fault::LateNode));
        } else if !is_seeded && ROLLS.iter().any(|roll| rest.contains(roll)) {
            found.push((name, Fault::Rolled));
        }
    }
    found
}

/// How long a statement waits. Any count above one stands for all that is longer than a frame.
fn least_frames(statement: &str) -> usize {
    if !statement.contains("await ") || statement.ends_with("ready") {
        0
    } else if statement.ends_with("_frame") {
        1
    } else {
        2
    }
}
