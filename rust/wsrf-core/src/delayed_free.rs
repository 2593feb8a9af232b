//! Finds the function in a GDScript that waits for a timer of the scene tree and then frees a node.

const TIMER: &str = "create_timer(";

/// A function that frees a node some time after it was called.
#[derive(Clone, Debug, PartialEq)]
pub struct DelayedFree {
    pub name: String,
    /// How long it waits, if the script gives that in plain numbers.
    pub seconds: Option<f64>,
}

/// The first such function.
pub fn find(source: &str) -> Option<DelayedFree> {
    let (mut name, mut waits) = ("", Vec::new());
    for line in source.lines().map(|line| line.split('#').next().unwrap_or_default().trim()) {
        if let Some(header) = line.trim_start_matches("static ").strip_prefix("func ") {
            name = header.split('(').next().unwrap_or_default().trim();
            waits.clear();
        }
        if let Some((_, arguments)) = line.split_once(TIMER) {
            let first = arguments.split([',', ')']).next().unwrap_or_default();
            waits.push(first.trim().parse::<f64>().ok().filter(|seconds| seconds.is_finite()));
        } else if line.contains("await ") && !waits.is_empty() {
            waits.push(None);
        }
        if line.contains("queue_free") && !waits.is_empty() {
            return Some(DelayedFree { name: name.to_owned(), seconds: waits.into_iter().sum() });
        }
    }
    None
}
