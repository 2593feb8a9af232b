//! Keeps the manual from going stale. Its GDScript must be quoted from `tests/examples`, which the
//! suites in `tests/suites/manual` run; they cannot see `docs/`, so the text is checked here.

use std::path::{Path, PathBuf};
use std::{env, fs};

const READMES: [&str; 3] = ["README.md", "addons/wsrf/README.md", "godot-project/README.md"];
const GDSCRIPT: [&str; 2] = ["gdscript", "gd"];

struct File {
    path: PathBuf,
    text: String,
}

impl File {
    fn read(path: PathBuf) -> Self {
        let text = fs::read_to_string(&path)
            .unwrap_or_else(|error| panic!("cannot read {}: {error}", path.display()));
        Self { path, text }
    }

    fn complain(&self, line: usize, problem: &str) -> String {
        format!("{}:{line}: {problem}", self.path.display())
    }
}

fn root() -> PathBuf {
    // Read at run time: checkouts that share a target folder share this binary too.
    let package = env::var_os("CARGO_MANIFEST_DIR").expect("cargo sets CARGO_MANIFEST_DIR");
    Path::new(&package).ancestors().nth(2).expect("the package is in rust/xtask").to_owned()
}

fn files_in(folder: &Path, extensions: &[&str]) -> Vec<File> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).expect("the folder exists") {
        let path = entry.expect("the folder can be listed").path();
        if path.is_dir() {
            files.extend(files_in(&path, extensions));
        } else if extensions.iter().any(|wanted| path.extension() == Some(wanted.as_ref())) {
            files.push(File::read(path));
        }
    }
    files
}

fn pages() -> Vec<File> {
    let mut pages = files_in(&root().join("docs"), &["md"]);
    pages.extend(READMES.map(|name| File::read(root().join(name))));
    pages
}

struct Block<'a> {
    line: usize,
    language: String,
    code: Vec<&'a str>,
}

/// A page's fenced blocks, and its other lines with their numbers.
fn split(text: &str) -> (Vec<Block<'_>>, Vec<(usize, &str)>) {
    let (mut blocks, mut prose) = (Vec::new(), Vec::new());
    let mut lines = (1..).zip(text.lines());
    while let Some((line, text)) = lines.next() {
        let Some((indent, fence, language)) = ["```", "~~~"].into_iter().find_map(|fence| {
            let (indent, language) = text.split_once(fence)?;
            indent.trim().is_empty().then_some((indent, fence, language))
        }) else {
            prose.push((line, text));
            continue;
        };
        let code = lines.by_ref().map(|(_, text)| text.strip_prefix(indent).unwrap_or(text));
        let code = code.take_while(|text| text.trim() != fence).collect();
        let language = language.split_whitespace().next().unwrap_or_default().to_lowercase();
        blocks.push(Block { line, language, code });
    }
    (blocks, prose)
}

fn stale_blocks(page: &File, scripts: &[File]) -> Vec<String> {
    let is_quoted = |code: &[&str]| {
        let holds_it = |script: &File| {
            script.text.lines().collect::<Vec<_>>().windows(code.len()).any(|part| part == code)
        };
        !code.is_empty() && scripts.iter().any(holds_it)
    };
    let check = |block: Block| {
        let problem = if block.language.is_empty() {
            "this block has no language, so it may be GDScript. Name one, such as `text`"
        } else if GDSCRIPT.contains(&block.language.as_str()) && !is_quoted(&block.code) {
            "no script in tests/examples has these lines. Copy them from one"
        } else {
            return None;
        };
        Some(page.complain(block.line, problem))
    };
    split(&page.text).0.into_iter().filter_map(check).collect()
}

/// Whether `user` loads `example`: by its `res://` path, or by name from the same folder.
fn loads(user: &File, example: &File, project: &Path) -> bool {
    let inside = example.path.strip_prefix(project).expect("examples are in the test project");
    let parts: Vec<_> = inside.iter().map(|part| part.to_string_lossy()).collect();
    let is_beside = user.path.parent() == example.path.parent();
    user.text.lines().filter(|line| !line.trim_start().starts_with('#')).any(|line| {
        line.contains(&format!("\"res://{}\"", parts.join("/")))
            || (is_beside && line.contains(&format!("\"{}\"", parts[parts.len() - 1])))
    })
}

/// The examples that no suite loads, itself or through other examples.
fn unused(mut examples: Vec<File>, mut users: Vec<File>, project: &Path) -> Vec<PathBuf> {
    while let Some(user) = users.pop() {
        users.extend(examples.extract_if(.., |example| loads(&user, example, project)));
    }
    examples.into_iter().map(|example| example.path).collect()
}

/// The anchors that GitHub gives a page's headings.
fn anchors(text: &str) -> Vec<String> {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.chars().filter(|&c| c.is_alphanumeric() || c == '-' || c == '_').collect()
    };
    let prose = split(text).1.into_iter();
    prose.filter(|(_, text)| text.starts_with('#')).map(|(_, text)| anchor(text)).collect()
}

fn link_targets(line: &str) -> Vec<String> {
    let outside_code: String = line.split('`').step_by(2).collect();
    let inline = outside_code.split("](").skip(1).filter_map(|rest| rest.split([')', ' ']).next());
    let defined = line.strip_prefix('[').and_then(|rest| Some(rest.split_once("]: ")?.1.trim()));
    inline.chain(defined).filter(|target| !target.contains("://")).map(str::to_owned).collect()
}

fn broken_links(page: &File) -> Vec<String> {
    let leads_somewhere = |target: &str| {
        let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
        let has_anchor = |text: &str| anchors(text).iter().any(|known| known == anchor);
        let path = page.path.with_file_name(file);
        match (file, anchor) {
            ("", _) => has_anchor(&page.text),
            (_, "") => path.exists(),
            _ => fs::read_to_string(path).is_ok_and(|text| has_anchor(&text)),
        }
    };
    let mut broken = Vec::new();
    for (line, text) in split(&page.text).1 {
        for target in link_targets(text).into_iter().filter(|target| !leads_somewhere(target)) {
            broken.push(page.complain(line, &format!("the link to {target} leads nowhere")));
        }
    }
    broken
}

fn assert_none(problems: impl Iterator<Item = String>) {
    let problems: Vec<_> = problems.collect();
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}

#[test]
fn the_manual_quotes_its_gdscript_from_the_examples() {
    let scripts = files_in(&root().join("tests/examples"), &["gd"]);
    assert_none(pages().iter().flat_map(|page| stale_blocks(page, &scripts)));
}

#[test]
fn the_manuals_suites_use_every_example() {
    let project = root().join("tests");
    let examples = files_in(&project.join("examples"), &["gd", "tscn"]);
    let suites = files_in(&project.join("suites/manual"), &["gd"]);
    let complain = |path: PathBuf| format!("nothing in suites/manual runs {}", path.display());
    assert_none(unused(examples, suites, &project).into_iter().map(complain));
}

#[test]
fn the_manuals_links_lead_somewhere() {
    assert_none(pages().iter().flat_map(broken_links));
}

#[test]
fn the_readme_links_to_every_page_of_the_manual() {
    let readme = File::read(root().join("README.md"));
    let pages = files_in(&root().join("docs"), &["md"]);
    let names = pages.iter().filter_map(|page| page.path.file_name()?.to_str());
    let missing = names.filter(|name| !readme.text.contains(&format!("](docs/{name})")));
    assert_none(missing.map(|name| format!("README.md has no link to docs/{name}")));
}

fn file(path: impl Into<PathBuf>, text: &str) -> File {
    File { path: path.into(), text: text.to_owned() }
}

#[test]
fn a_stale_block_in_the_manual_is_found() {
    let scripts = [file("a.gd", "extends Node\nvar a := 1\nvar b := 2\n")];
    for (text, problems) in [
        ("```gdscript\nvar a := 1\nvar b := 2\n```", 0),
        ("- A list\n  ```gdscript\n  var a := 1\n  ```", 0),
        ("```sh\nls\n```", 0),
        ("```gdscript\nvar a := 2\n```", 1),
        ("```gdscript\nvar a\n```", 1),
        ("~~~GD\nextends Node\nvar b := 2\n~~~", 1),
        ("```\nvar a := 1\n```\n```gdscript\n```", 2),
    ] {
        assert_eq!(stale_blocks(&file("page.md", text), &scripts).len(), problems, "{text}");
    }
}

#[test]
fn an_example_of_the_manual_that_nothing_runs_is_found() {
    let suite = file("tests/suite.gd", "load(\"res://x/a.gd\")\n# load(\"res://x/c.gd\")");
    let examples = vec![
        file("tests/x/a.gd", "preload(\"b.gd\")"),
        file("tests/x/b.gd", ""),
        file("tests/x/c.gd", ""),
        file("tests/y/b.gd", ""),
    ];
    let found = unused(examples, vec![suite], Path::new("tests"));
    assert_eq!(found, ["tests/x/c.gd", "tests/y/b.gd"].map(PathBuf::from));
}

#[test]
fn a_broken_link_in_the_manual_is_found() {
    for (text, problems) in [
        ("# A, `b`\n[a](#a-b) [`b`](README.md#wsrf) [c](docs) [d](https://example.org)", 0),
        ("`calls[0](x)`\n```text\n[a](gone.md)\n```", 0),
        ("[a](gone.md) ![b](gone.png) [c](README.md#gone) [d](#gone)\n[e]: gone.md", 5),
    ] {
        assert_eq!(broken_links(&file(root().join("page.md"), text)).len(), problems, "{text}");
    }
}
