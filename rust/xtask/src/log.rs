//! Reading Godot's log.

const COMPLAINTS: [&str; 4] = ["ERROR:", "WARNING:", "SCRIPT ERROR:", "SHADER ERROR:"];

/// Whatever the project does, a virtual display has no vertical blank, and an engine without threads
/// never frees the task groups of its physics.
const HARMLESS: [&str; 2] =
    ["Could not set V-Sync mode", "PagedAllocator: N16WorkerThreadPool5GroupE"];

/// No test may expect one of these.
const FAULTS: [&str; 3] = ["[panic", "panicked at", "Program crashed"];

/// Drops colour codes and carriage returns.
pub fn plain(text: &str) -> String {
    let mut pieces = text.split("\x1b[");
    let first = pieces.next().unwrap_or_default();
    let rest =
        pieces.map(|piece| piece.split_once(char::is_alphabetic).map_or("", |(_, text)| text));
    [first].into_iter().chain(rest).collect::<String>().replace('\r', "")
}

/// Each error, warning, leak, panic and crash, with the lines that say where.
pub fn complaints(text: &str) -> Vec<String> {
    let mut found = entries(text, |line| is_fault(line) || is_complaint(line));
    found.dedup();
    found
}

/// Each panic and crash.
pub fn faults(text: &str) -> Vec<String> {
    entries(text, is_fault)
}

/// Each report, at exit, of something that was never freed.
pub fn leaks(text: &str) -> Vec<String> {
    entries(text, |line| {
        is_complaint(line) && (line.contains("leaked") || line.contains("at exit"))
    })
}

fn is_complaint(line: &str) -> bool {
    COMPLAINTS.iter().any(|start| line.starts_with(start))
        && !HARMLESS.iter().any(|text| line.contains(text))
}

fn is_fault(line: &str) -> bool {
    FAULTS.iter().any(|mark| line.contains(mark))
}

/// The lines that `starts` accepts, each with the indented lines that follow it.
pub fn entries(text: &str, starts: impl Fn(&str) -> bool) -> Vec<String> {
    let mut found = Vec::new();
    let mut lines = text.lines().peekable();
    while let Some(line) = lines.next() {
        if starts(line) {
            let mut entry = vec![line];
            while let Some(detail) = lines.next_if(|next| next.starts_with(' ')) {
                entry.push(detail);
            }
            found.push(entry.join("\n"));
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_coloured_error_is_found_with_its_place() {
        let text =
            plain("fine\r\n\x1b[1;31mSCRIPT ERROR:\x1b[0;95m Bad.\r\n   at: a.gd:3\x1b[0m\nfine");
        assert_eq!(complaints(&text), ["SCRIPT ERROR: Bad.\n   at: a.gd:3"]);
    }

    #[test]
    fn a_leak_is_a_complaint_and_a_missing_vertical_blank_is_not() {
        let text = "WARNING: Could not set V-Sync mode\nWARNING: ObjectDB instances leaked at exit";
        assert_eq!(complaints(text), ["WARNING: ObjectDB instances leaked at exit"]);
    }
}
