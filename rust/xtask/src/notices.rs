//! The licences of the crates that are linked into the libraries.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::Path;

use anyhow::{Context, Result};
use clap::ValueEnum;
use serde_json::Value;

use crate::platform::Platform;
use crate::{files, process, workspace};

const LICENCE_FILES: [&str; 4] = ["LICENSE", "LICENCE", "COPYING", "NOTICE"];
const PREFACE: &str = "\
# Third-party notices

The libraries in `bin/` contain the Rust standard library (MIT OR Apache-2.0,
<https://github.com/rust-lang/rust>) and the crates below, all unmodified. Ship this file with
your game.

The godot-rust crates are under the Mozilla Public License 2.0 (<https://mozilla.org/MPL/2.0/>).
Their source code is available under that licence at the address in the table. It covers those
crates' own files, and not WSRF or your game.

| Crate | Version | Licence | Source |
|---|---|---|---|
";

pub fn compose() -> Result<String> {
    let mut notices = PREFACE.to_owned();
    let mut users_of_text = BTreeMap::<String, BTreeSet<&str>>::new();
    let linked = linked_crates()?;
    let metadata = metadata()?;
    for package in metadata["packages"].as_array().context("cargo metadata lists no packages")? {
        let field = |name: &str| package[name].as_str().unwrap_or_default();
        let (name, version) = (field("name"), field("version"));
        let is_ours = package["source"].is_null();
        if is_ours || !linked.contains(&format!("{name} v{version}")) {
            continue;
        }
        writeln!(
            notices,
            "| {name} | {version} | {} | <{}> |",
            field("license"),
            field("repository")
        )?;
        for text in licence_texts(&Path::new(field("manifest_path")).with_file_name(""))? {
            users_of_text.entry(text).or_default().insert(name);
        }
    }
    for (text, users) in users_of_text {
        write!(notices, "\n## {}\n\n````text\n{text}\n````\n", Vec::from_iter(users).join(", "))?;
    }
    Ok(notices)
}

fn triples() -> impl Iterator<Item = &'static str> {
    let with_microsofts_tools = "x86_64-pc-windows-msvc";
    Platform::value_variants().iter().map(|one| one.triple()).chain([with_microsofts_tools])
}

/// As `name v1.2.3`. Macros and build scripts leave none of their own code in the library.
fn linked_crates() -> Result<BTreeSet<String>> {
    let mut cargo = workspace::tool("cargo");
    cargo.args(["tree", "--package", "wsrf-godot", "--all-features", "--no-dedupe"]);
    cargo.args(["--edges", "normal,no-proc-macro", "--prefix", "none"]);
    cargo.args(triples().map(|platform| format!("--target={platform}")));
    Ok(process::output(&mut cargo)?.lines().map(str::to_owned).collect())
}

fn metadata() -> Result<Value> {
    let mut cargo = workspace::tool("cargo");
    cargo.args(["metadata", "--format-version=1", "--all-features"]);
    cargo.args(triples().map(|platform| format!("--filter-platform={platform}")));
    Ok(serde_json::from_str(&process::output(&mut cargo)?)?)
}

fn licence_texts(folder: &Path) -> Result<Vec<String>> {
    let mut texts = Vec::new();
    for (name, path) in files::list(folder, &[])? {
        let name = files::slashed(&name).to_uppercase();
        if LICENCE_FILES.iter().any(|start| name.starts_with(start)) {
            texts.push(files::read_text(&path)?.replace('\r', "").trim_end().to_owned());
        }
    }
    Ok(texts)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_notices_cover_what_is_linked_and_not_the_tools() {
        let notices = super::compose().unwrap();
        let row =
            |name: &str| notices.lines().find(|line| line.starts_with(&format!("| {name} |")));
        assert!(row("godot-core").unwrap().contains("MPL-2.0"));
        assert!(row("bincode").is_some());
        assert!(notices.contains("Permission is hereby granted"));
        assert_eq!(["clap", "proptest", "wsrf-core"].map(row), [None; 3]);
    }
}
