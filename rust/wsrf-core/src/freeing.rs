//! Tells from a GDScript's text whether a function frees its actor at the end of an animation.

/// A call on any other receiver frees some other node, such as an effect.
const RECEIVERS: [&str; 3] = ["self.", "owner.", "get_parent()."];

/// Whether `function` calls `queue_free`, itself or through one other function of the script. A
/// call whose conditions name some texts counts only if `animation` is one of them.
pub fn frees_after(source: &str, function: &str, animation: &str) -> bool {
    let frees_itself = |line: &str| callees(line).any(|name| name == "queue_free");
    let frees = |line: &str| {
        frees_itself(line) || callees(line).any(|name| body(source, name).any(frees_itself))
    };
    let mut around: Vec<&str> = Vec::new();
    body(source, function).any(|line| {
        around.retain(|outer| indentation(outer) < indentation(line));
        around.push(line);
        let texts = around.iter().flat_map(|line| line.split(['"', '\'']).skip(1).step_by(2));
        let mut texts = texts.peekable();
        frees(line) && (texts.peek().is_none() || texts.any(|text| text == animation))
    })
}

fn body<'a>(source: &'a str, function: &str) -> impl Iterator<Item = &'a str> {
    let header = format!("func {function}(");
    let code = source.lines().map(|line| line.split('#').next().unwrap_or_default());
    let lines = code.filter(|line| !line.trim().is_empty());
    let after_header = lines.skip_while(move |line| !line.starts_with(&header)).skip(1);
    after_header.take_while(|line| indentation(line) > 0)
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// The name that each statement of the line begins with.
fn callees(line: &str) -> impl Iterator<Item = &str> {
    line.split([':', ';']).map(str::trim).filter_map(|statement| {
        let own = RECEIVERS.iter().find_map(|receiver| statement.strip_prefix(receiver));
        own.unwrap_or(statement).split(['(', '.']).next()
    })
}
