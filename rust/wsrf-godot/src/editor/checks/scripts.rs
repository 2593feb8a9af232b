//! What the checks need to know of a script.

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::Script;
use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::engine::reflect;

/// Examines each script once.
#[derive(Default)]
pub struct Scripts(RefCell<FxHashMap<InstanceId, Rc<Facts>>>);

pub struct Facts {
    pub is_abstract: bool,
    pub can_attach: bool,
    /// Its own and those it inherits.
    pub late_frees: Vec<LateFree>,
}

/// A `queue_free` or `free` that follows an `await` in one function.
pub struct LateFree {
    pub script: String,
    pub function: String,
    /// What stands before the dot, without its parentheses: `owner`, `get_parent`, or nothing.
    pub receiver: String,
}

impl Scripts {
    pub fn facts(&self, script: &Gd<Script>) -> Rc<Facts> {
        let mut known = self.0.borrow_mut();
        let facts = known.entry(script.instance_id());
        facts.or_insert_with(|| Rc::new(examine(script))).clone()
    }
}

fn examine(script: &Gd<Script>) -> Facts {
    let ancestry = std::iter::successors(Some(script.clone()), |script| script.get_base_script());
    Facts {
        is_abstract: script.is_abstract(),
        can_attach: reflect::can_attach(script),
        late_frees: ancestry.flat_map(|script| late_frees(&script)).collect(),
    }
}

/// Reads GDScript as text, since the engine offers no syntax tree.
fn late_frees(script: &Gd<Script>) -> Vec<LateFree> {
    let code = without_comments_and_strings(&script.get_source_code().to_string());
    let mut found = Vec::new();
    let (mut function, mut has_awaited) = (None, false);
    for line in code.lines() {
        if line.starts_with(|c: char| c.is_alphabetic() || c == '@') {
            let header = line.split_once("func ").map(|(_, rest)| rest);
            function = header.and_then(|rest| rest.split('(').next()).map(str::trim);
            has_awaited = false;
        }
        let Some(function) = function else { continue };
        let line = line.replace("get_parent()", "get_parent").replace("get_owner()", "owner");
        for chain in line.split(|c: char| !c.is_alphanumeric() && !"_.$%)]".contains(c)) {
            has_awaited |= chain == "await";
            let chain = chain.trim_end_matches(".call_deferred");
            let (receiver, method) = chain.rsplit_once('.').unwrap_or(("", chain));
            if has_awaited && ["queue_free", "free"].contains(&method) {
                found.push(LateFree {
                    script: script.get_path().to_string(),
                    function: function.to_owned(),
                    receiver: receiver.to_owned(),
                });
            }
        }
    }
    found
}

/// Keeps the one string that matters, as in `call_deferred("queue_free")`, as a plain call.
fn without_comments_and_strings(source: &str) -> String {
    let source = source
        .replace("call_deferred(\"queue_free\"", "queue_free(")
        .replace("call_deferred(&\"queue_free\"", "queue_free(");
    let mut code = String::new();
    let mut characters = source.chars();
    let mut closer = None;
    while let Some(character) = characters.next() {
        match (closer, character) {
            (None, '#') => closer = Some('\n'),
            (None, '"' | '\'') => closer = Some(character),
            (None, _) => code.push(character),
            (Some('"' | '\''), '\\') => drop(characters.next()),
            (Some(end), _) if end == character => {
                code.push(if end == '\n' { end } else { '_' });
                closer = None;
            }
            (Some(_), _) => {}
        }
    }
    code
}
