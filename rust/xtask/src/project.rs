//! A Godot project that the editor binary imports, runs and exports.

use std::env::consts::{ARCH, OS};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::game::{self, Game};
use crate::godot::Godot;
use crate::process::{self, Outcome, Watch};
use crate::workspace::{self, ADDON, TESTS};
use crate::{addon, files};

pub struct Project {
    godot: Godot,
    /// Holds the project's folder, its export, and a folder for each run's log and user data.
    home: PathBuf,
}

impl Project {
    /// A project whose files the caller puts into [`Self::folder`].
    pub fn new(godot: &Godot, home: &Path) -> Self {
        Self { godot: godot.clone(), home: home.to_owned() }
    }

    /// An imported working copy of a project of the checkout, with the addon.
    ///
    /// Godot writes into any project that it opens, so it never gets the originals.
    pub fn stage(godot: &Godot, source: &str, purpose: &str) -> Result<Self> {
        let project = Self::new(godot, &workspace::scratch(purpose));
        let mut tree = files::list(&workspace::root().join(source), &[".godot", ADDON])?;
        let addon = addon::working_files()?.into_iter();
        tree.extend(addon.map(|(name, path)| (Path::new(ADDON).join(name), path)));
        if source == TESTS {
            tree.extend(borrowed_judge()?);
        }
        files::mirror(&tree, &project.folder())?;
        project.import()?;
        Ok(project)
    }

    pub fn folder(&self) -> PathBuf {
        self.home.join("project")
    }

    pub fn import(&self) -> Result<()> {
        addon::announce(&self.folder())?;
        self.edit("import", &["--import"])?.ensure_clean().context("the import failed")
    }

    /// Runs the editor without a window, on fresh editor settings.
    pub fn edit(&self, label: &str, arguments: &[&str]) -> Result<Outcome> {
        let session = self.game().session(label)?;
        session.run(&[&["--editor"], arguments].concat(), Watch::Quietly)
    }

    /// The project as the editor binary plays it.
    pub fn game(&self) -> Game {
        Game::in_editor_binary(&self.godot.executable, &self.folder(), &self.home.join("runs"))
    }

    /// Makes a release export of all resources, for this machine.
    pub fn export(&self) -> Result<Game> {
        self.export_with(&Preset::for_this_machine(&self.godot)?)
    }

    /// Makes a release export.
    pub fn export_with(&self, preset: &Preset) -> Result<Game> {
        let folder = self.home.join("export");
        files::make_empty_folder(&folder)?;
        files::write(&self.folder().join("export_presets.cfg"), &preset.file)?;
        let mut executable = folder.join(preset.executable);

        let mut command = Command::new(&self.godot.executable);
        command.args(["--headless", "--path"]).arg(self.folder());
        command.args(["--export-release", preset.name]).arg(&executable);
        // Without a template of our own, Godot needs the user's data folder to find theirs.
        if preset.has_template {
            game::isolate(&mut command, &self.home.join("runs/export"));
        }
        process::record(&mut command, &self.home.join("runs/export/log.txt"), Watch::Quietly)?
            .ensure_clean()
            .context("the export failed: are this Godot's export templates installed?")?;

        if files::has_extension(&executable, "app") {
            let programs = files::list(&executable.join("Contents/MacOS"), &[])?;
            executable =
                programs.into_values().next().context("the exported app holds no program")?;
        }
        Ok(Game::exported(&executable, &self.home.join("export-runs")))
    }
}

/// The matrix judges with the scripts of Check Saving. No export has those, so it gets copies.
fn borrowed_judge() -> Result<impl Iterator<Item = (PathBuf, PathBuf)>> {
    let judge = files::list(&workspace::root().join(ADDON).join("check/judge"), &[])?;
    // Without the `.uid` files, since two scripts cannot have one UID.
    let scripts = judge.into_iter().filter(|(name, _)| files::has_extension(name, "gd"));
    Ok(scripts.map(|(name, path)| (Path::new("matrix/judge").join(name), path)))
}

/// One of the test project's export presets.
pub struct Preset {
    name: &'static str,
    executable: &'static str,
    /// The text of `export_presets.cfg`.
    file: String,
    has_template: bool,
}

impl Preset {
    pub fn for_this_machine(godot: &Godot) -> Result<Self> {
        let processor = if ARCH == "aarch64" { "arm64" } else { "x86_64" };
        Self::for_platform(OS, processor, godot.template_beside())
    }

    /// Without a `template`, Godot takes one of the user's installed templates.
    pub fn for_platform(system: &str, processor: &str, template: Option<PathBuf>) -> Result<Self> {
        let (name, executable) = match system {
            "windows" => ("Windows Desktop", "game.exe"),
            "macos" => ("macOS", "game.app"),
            "web" => ("Web", "index.html"),
            _ => ("Linux", "game"),
        };
        let mut file = files::read_text(&workspace::root().join(TESTS).join("export_presets.cfg"))?
            .replace("\"x86_64\"", &format!("{processor:?}"));
        if let Some(template) = &template {
            file = file.replace("release=\"\"", &format!("release={template:?}"));
        }
        Ok(Self { name, executable, file, has_template: template.is_some() })
    }

    /// For the web, as Godot makes the preset by default.
    pub fn without_extensions(self) -> Self {
        let file = self.file.replace("extensions_support=true", "extensions_support=false");
        Self { file, ..self }
    }

    /// Exports only what `lines` select.
    pub fn selecting(self, lines: &str) -> Self {
        let replace = |line| match line {
            "export_filter=\"all_resources\"" => lines,
            _ if line.starts_with("include_filter=") => "include_filter=\"\"",
            _ => line,
        };
        Self { file: Vec::from_iter(self.file.lines().map(replace)).join("\n"), ..self }
    }
}
