//! Finds the `await`s of a GDScript. It reads the source as text, since the engine offers no
//! syntax tree.

use rustc_hash::FxHashMap;

/// A comment with this text, in any letter case and spacing, hides the `await` on its line.
const IGNORE_COMMENT: &str = "wsrf:ignore";
/// The signals with which a tween, a timer, an animation, a sound or an emitter ends.
const END_SIGNALS: [&str; 3] = ["finished", "timeout", "animation_finished"];
/// What stands in place of each string while the code is read.
const HIDDEN_STRING: &str = "_hidden_string_";

/// One `await`.
pub struct Await {
    /// It counts from 1.
    pub line: usize,
    pub function: String,
    pub awaited: Awaited,
    /// What the function frees later, without parentheses: `owner`, `get_parent`, or nothing for
    /// the script's own node.
    pub frees: Vec<String>,
}

/// What an `await` waits for.
#[derive(Clone, PartialEq)]
pub enum Awaited {
    /// A `SceneTreeTimer`, with the text of its duration.
    TreeTimer(String),
    /// A tween that is bound to no node and that no member variable holds.
    UnboundTween,
    /// A tween, timer or animation that seems to be the actor's own.
    OwnAction,
    /// A method of the actor, whose own `await`s say what is waited for.
    OwnMethod,
    /// Any other signal, or a method of an autoload.
    Other,
}

/// In the order of their lines.
pub fn awaits(source: &str) -> Vec<Await> {
    let code = without_comments_and_strings(source);
    let mut found: Vec<Await> = Vec::new();
    let (mut function, mut first_of_function) = (None, 0);
    let (mut members, mut locals) = (FxHashMap::default(), FxHashMap::default());
    for (number, statement) in statements(&code) {
        if statement.starts_with(|c: char| c.is_alphabetic() || c == '@') {
            function = function_name(&statement);
            first_of_function = found.len();
            locals.clear();
        }
        let Some(function) = &function else { continue };
        if let Some((name, is_local, value)) = assignment(&statement) {
            match source_of(value) {
                Some(awaited) if is_local => drop(locals.insert(name.to_owned(), awaited)),
                Some(timer @ Awaited::TreeTimer(_)) => drop(members.insert(name.to_owned(), timer)),
                _ => {}
            }
        }
        if let Some((before, _)) = statement.split_once(".bind_node(") {
            locals.remove(before.trim());
        }
        // Each part after the first begins with what is awaited.
        for (index, part) in split_at_awaits(&statement).into_iter().enumerate() {
            if index > 0 {
                let variable = |name: &str| locals.get(name).or(members.get(name)).cloned();
                let awaited = classify(operand(part), variable);
                let function = function.clone();
                found.push(Await { line: number, function, awaited, frees: Vec::new() });
            }
            for receiver in freed_in(part) {
                let earlier = found[first_of_function..].iter_mut().rev();
                for earlier in earlier.take_while(|earlier| !earlier.frees.contains(&receiver)) {
                    earlier.frees.push(receiver.clone());
                }
            }
        }
    }
    let lines: Vec<_> = source.lines().collect();
    found.retain(|it| !lines.get(it.line - 1).is_some_and(|line| is_ignored(line)));
    found
}

fn is_ignored(line: &str) -> bool {
    let comment = line.split_once('#').map_or("", |(_, comment)| comment);
    comment.replace([' ', '\t'], "").to_lowercase().contains(IGNORE_COMMENT)
}

fn function_name(statement: &str) -> Option<String> {
    let (_, rest) = statement.split_once("func ")?;
    Some(rest.split('(').next()?.trim().to_owned())
}

/// The variable, whether the statement declares it, and the value.
fn assignment(statement: &str) -> Option<(&str, bool, &str)> {
    let (target, value) = statement.trim().split_once('=')?;
    let declared = target.strip_prefix("var ");
    let name = declared.unwrap_or(target).split(':').next()?.trim();
    name.chars().all(is_word).then_some((name, declared.is_some(), value))
}

/// What an expression makes, if that is something that WSRF cannot see.
fn source_of(expression: &str) -> Option<Awaited> {
    if let Some((_, arguments)) = expression.split_once("create_timer(") {
        let seconds = until_unnested(arguments, ",").trim();
        let seconds = if seconds.contains(HIDDEN_STRING) { "seconds" } else { seconds };
        return Some(Awaited::TreeTimer(seconds.to_owned()));
    }
    let is_unbound = expression.contains("get_tree().create_tween(");
    (is_unbound && !expression.contains(".bind_node(")).then_some(Awaited::UnboundTween)
}

fn classify(operand: &str, variable: impl Fn(&str) -> Option<Awaited>) -> Awaited {
    let operand = operand.trim_start_matches("self.");
    let first = operand.split(|c| !is_word(c)).next().unwrap_or_default();
    let last = operand.rsplit('.').next().unwrap_or_default();
    let is_outside = first == "get_tree" || first.starts_with(char::is_uppercase);
    match source_of(operand).or_else(|| variable(first)) {
        Some(unseen) => unseen,
        None if is_outside && !operand.contains(".bind_node(") => Awaited::Other,
        None if END_SIGNALS.contains(&last) => Awaited::OwnAction,
        None if operand.ends_with(')') => Awaited::OwnMethod,
        None => Awaited::Other,
    }
}

fn split_at_awaits(statement: &str) -> Vec<&str> {
    let (mut parts, mut start) = (Vec::new(), 0);
    for (at, word) in statement.match_indices("await") {
        let end = at + word.len();
        if !statement[..at].ends_with(is_word) && !statement[end..].starts_with(is_word) {
            parts.push(&statement[start..at]);
            start = end;
        }
    }
    parts.push(&statement[start..]);
    parts
}

fn operand(after_await: &str) -> &str {
    until_unnested(after_await.trim_start(), ",:; \t")
}

/// The text up to the first of `ends`, or the first closing bracket, that no bracket of it holds.
fn until_unnested<'a>(text: &'a str, ends: &str) -> &'a str {
    let mut depth = 0;
    let end = text.find(|character| {
        depth += nesting(character);
        depth < 0 || (depth == 0 && ends.contains(character))
    });
    &text[..end.unwrap_or(text.len())]
}

/// The receivers of each `queue_free` and `free`.
fn freed_in(code: &str) -> Vec<String> {
    let code = code.replace("get_parent()", "get_parent").replace("get_owner()", "owner");
    let chains = code.split(|c: char| !is_word(c) && !".$%)]".contains(c));
    let receivers = chains.filter_map(|chain| {
        let chain = chain.trim_end_matches(".call_deferred");
        let (receiver, method) = chain.rsplit_once('.').unwrap_or(("", chain));
        ["queue_free", "free"].contains(&method).then(|| receiver.to_owned())
    });
    receivers.collect()
}

/// Joins the lines that continue a method chain, and gives each statement its first line's number.
/// Other lines inside brackets stay apart, because they may be the statements of a lambda.
fn statements(code: &str) -> Vec<(usize, String)> {
    let mut all: Vec<(usize, String)> = Vec::new();
    for (number, line) in (1..).zip(code.lines()) {
        let (line, rest) = (line.trim_end_matches(['\\', ' ', '\r']), line.trim());
        match all.last_mut() {
            Some((_, last)) if rest.starts_with(['.', ')']) || last.ends_with(['(', '.']) => {
                last.push_str(line.trim());
            }
            _ => all.push((number, line.to_owned())),
        }
    }
    all
}

/// A string becomes one word, and every line keeps its number. The one string that matters,
/// as in `call_deferred("queue_free")`, becomes a plain call.
fn without_comments_and_strings(source: &str) -> String {
    let source = source
        .replace("call_deferred(\"queue_free\"", "queue_free(")
        .replace("call_deferred(&\"queue_free\"", "queue_free(");
    let mut code = String::new();
    let (mut closer, mut is_escaped) = (None, false);
    for character in source.chars() {
        let was_escaped = std::mem::take(&mut is_escaped);
        match (closer, character) {
            (Some('"' | '\''), '\n') => code.push_str("\n\t"),
            _ if was_escaped => {}
            (None, '#') => closer = Some('\n'),
            (None, '"' | '\'') => closer = Some(character),
            (None, _) => code.push(character),
            (Some('"' | '\''), '\\') => is_escaped = true,
            (Some(end), _) if end == character => {
                code.push_str(if end == '\n' { "\n" } else { HIDDEN_STRING });
                closer = None;
            }
            (Some(_), _) => {}
        }
    }
    code
}

fn nesting(character: char) -> i32 {
    i32::from("([{".contains(character)) - i32::from(")]}".contains(character))
}

fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}
