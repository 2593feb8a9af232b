//! `cargo xtask package`: the zip that users download.

use std::io::{Cursor, Write};
use std::path::Path;

use anyhow::Result;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::files::{self, Tree};
use crate::library::Builder;
use crate::platform::Platform;
use crate::workspace::{self, ADDON, VERSION};
use crate::{addon, demo};

pub fn run(builder: Builder, platforms: &[Platform]) -> Result<()> {
    builder.provide_shipped(platforms)?;
    let tree = addon::shipped_files()?;
    let path = workspace::root().join("dist").join(format!("wsrf-{VERSION}.zip"));
    files::write(&path, zip(&tree)?)?;
    println!("Wrote {}, with", path.display());
    for library in tree.keys().filter(|name| name.starts_with("bin")) {
        println!("  {}", library.display());
    }
    Ok(())
}

/// With only one root folder, Godot's asset dialog would leave that out of every path.
pub fn zip(addon: &Tree) -> Result<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let addon = addon.iter().map(|(name, source)| (Path::new(ADDON).join(name), source.clone()));
    for (name, source) in addon.chain(demo::shipped_files()?) {
        archive.start_file(files::slashed(&name), SimpleFileOptions::default())?;
        archive.write_all(&files::read(&source)?)?;
    }
    Ok(archive.finish()?.into_inner())
}
