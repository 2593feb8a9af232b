//! Exports a small game in each of Godot's export modes, and plays it.

use anyhow::{Result, ensure};

use crate::files;
use crate::godot::Godot;
use crate::install_check::{self, GAME};
use crate::project::{Preset, Project};
use crate::tally::{Score, Tally};

/// Each mode's name, and its lines in a preset.
const MODES: [(&str, &str); 4] = [
    (
        "selected scenes",
        r#"export_filter="scenes";export_files=PackedStringArray("res://main.tscn")"#,
    ),
    (
        "selected resources",
        r#"export_filter="resources";export_files=PackedStringArray("res://main.tscn")"#,
    ),
    (
        "all but selected resources",
        r#"export_filter="exclude";export_files=PackedStringArray("res://unused.tscn")"#,
    ),
    (
        "dedicated server",
        r#"export_filter="customized";dedicated_server=true;customized_files={"res://": "strip", "res://unused.tscn": "remove"}"#,
    ),
];

const WITHOUT_THE_ADDON: &str =
    r#"export_filter="customized";customized_files={"res://": "keep", "res://addons/": "remove"}"#;

pub fn run(godot: &Godot, tally: &Tally) -> Result<()> {
    let project = Project::stage(godot, GAME, "export-modes")?;
    let settings = || files::read_text(&project.folder().join("project.godot"));
    let export = |lines: &str| {
        project.export_with(&Preset::for_this_machine(godot)?.selecting(&lines.replace(';', "\n")))
    };
    let before = settings()?;
    for (mode, lines) in MODES {
        tally.count(&format!("export mode: {mode}"), || {
            let log = install_check::play(&export(lines)?)?;
            ensure!(!log.contains("unused.tscn is here"), "it holds a scene that was left out");
            ensure!(settings()? == before, "exporting changed project.godot");
            Ok(Score::one_pass(()))
        });
    }
    tally.count("export mode: the addon is excluded", || {
        let complaint = export(WITHOUT_THE_ADDON).err().map(|error| format!("{error:#}"));
        let names_the_cause =
            |text: &String| text.contains("excludes res://addons/wsrf/wsrf.gdext");
        ensure!(complaint.as_ref().is_some_and(names_the_cause), "it said {complaint:?}");
        Ok(Score::one_pass(()))
    });
    Ok(())
}
