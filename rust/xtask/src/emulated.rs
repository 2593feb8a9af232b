//! `cargo xtask test --platform`: the tests that can be run for another platform, in an emulator.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::game::Game;
use crate::godot::Godot;
use crate::library::{Builder, Library, Target};
use crate::platform::Platform;
use crate::process::{self, Watch};
use crate::project::{Preset, Project};
use crate::suite::Suite;
use crate::tally::{Score, Tally};
use crate::workspace::{self, TESTS};
use crate::{matrix, suites, test, tools, web};

/// What to run. Without an engine, only the tests that need none are left.
pub struct Plan<'a> {
    pub filter: &'a str,
    pub with_engine: bool,
}

pub fn run(builder: Builder, platform: Platform, plan: &Plan, tally: &Tally) -> Result<()> {
    match platform {
        Platform::Windows => windows_without_engine(builder, plan, tally)?,
        Platform::LinuxArm64 => {}
        Platform::Web if plan.with_engine => web::check(builder, plan.filter, tally)?,
        Platform::Web => tally.count("linking the library (web)", || {
            builder.build(Library::Debug, Target::Cross(platform)).map(drop).map(Score::one_pass)
        }),
        _ => bail!("only `windows`, `linux-arm64` and `web` can be run here"),
    }
    let all = Suite::matching(plan.filter)?;
    if !plan.with_engine {
        return Ok(());
    }
    let mut chosen = Vec::new();
    for suite in &all {
        match unmet_need(suite, platform) {
            Some(need) => println!("skip {}: it needs {need}", suite.path),
            None => chosen.push(suite),
        }
    }
    if chosen.is_empty() {
        return Ok(());
    }

    builder.provide_one(Library::Template, Target::Cross(platform))?;
    // This machine's editor imports and exports the project.
    builder.provide(&[Library::Debug])?;
    let project = Project::stage(&Godot::find()?, TESTS, platform.tags().0)?;
    let project = matrix::prepare(project, &chosen)?;
    let (game, place) = match platform {
        Platform::Windows => (windows_game(&project)?, "Windows"),
        Platform::Web => (web::game(&project)?, "web"),
        _ => return suites::run(&arm64_game(&project)?, "Linux arm64", &chosen, tally),
    };
    // Jolt would double the time that these engines take to build.
    suites::run_on_godot_physics(&game, place, &chosen, tally);
    Ok(())
}

/// What the suite needs and this platform's run lacks.
fn unmet_need(suite: &Suite, platform: Platform) -> Option<&'static str> {
    let lacks_modules = platform != Platform::LinuxArm64;
    [
        (suite.declares("WINDOW"), "a window"),
        (suite.declares("EDITOR_BINARY_ONLY"), "the editor binary"),
        (suite.declares("OPTIONAL_MODULES") && lacks_modules, "a module that this template lacks"),
    ]
    .into_iter()
    .find_map(|(is_unmet, need)| is_unmet.then_some(need))
}

fn windows_without_engine(builder: Builder, plan: &Plan, tally: &Tally) -> Result<()> {
    let wine = tools::install("wine")?;
    tally.count("the core's Rust tests (Windows)", || {
        let (mut cargo, _) = Platform::Windows.cargo("test")?;
        cargo.env("CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER", script("wine"));
        cargo.env("WSRF_WINE", &wine).args(["--package", "wsrf-core", "--tests"]);
        test::rust_tests(cargo, plan.filter)
    });
    // The suites load the library in a real engine, which says more.
    if !plan.with_engine {
        tally.count("loading the library (Windows)", || {
            let library = builder.build(Library::Debug, Target::Cross(Platform::Windows))?;
            load_under_wine(&wine, &library).map(Score::one_pass)
        });
    }
    Ok(())
}

/// Wine has no compiler's runtime, so this also shows that the library needs none.
fn load_under_wine(wine: &Path, library: &Path) -> Result<()> {
    let loader = workspace::scratch("load.exe");
    let compiler = tools::install("mingw")?.join("bin/x86_64-w64-mingw32-gcc");
    process::run(workspace::tool(compiler).arg(script("load.c")).arg("-o").arg(&loader))?;
    let mut command = workspace::tool(script("wine"));
    command.env("WSRF_WINE", wine).arg(&loader).arg(library);
    process::record(&mut command, &loader.with_extension("txt"), Watch::Quietly)?.ensure_clean()
}

fn windows_game(project: &Project) -> Result<Game> {
    let template = tools::install("windows-godot")?.join("template.exe");
    let game = project.export_with(&Preset::for_platform("windows", "x86_64", Some(template))?)?;
    let on_drive = |path: &Path| OsString::from(format!("Z:{}", path.display()).replace('/', "\\"));
    let command_line = vec![
        script("wine").into(),
        "cmd".into(),
        "/c".into(),
        on_drive(&script("isolated.bat")),
        on_drive(game.executable()),
    ];
    Ok(game.emulated(command_line, vec![("WSRF_WINE", tools::install("wine")?.into())]))
}

fn arm64_game(project: &Project) -> Result<Game> {
    let home = tools::install("qemu")?;
    let (qemu, system) = (home.join("usr/bin/qemu-aarch64"), home.join("arm64"));
    let template = system.join("usr/bin/godot-template-release");
    let game = project.export_with(&Preset::for_platform("linux", "arm64", Some(template))?)?;
    let command_line = vec![qemu.clone().into(), game.executable().into()];
    let environment = vec![
        ("QEMU_LD_PREFIX", system.into()),
        // The default processor signs every return address, which is very slow to emulate.
        ("QEMU_CPU", "cortex-a72".into()),
        // A test that starts a second game needs it too.
        ("WSRF_TEST_EMULATOR", qemu.into()),
    ];
    Ok(game.emulated(command_line, environment))
}

fn script(name: &str) -> PathBuf {
    workspace::root().join("rust/xtask/scripts").join(name)
}
