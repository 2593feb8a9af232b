//! Reads the project's version of the defaults. No other module asks for that version.

use crate::engine::{self, diagnostics};
use std::sync::OnceLock;
use wsrf_core::Defaults;

pub const SETTING: &str = "wsrf/compatibility/defaults";

/// The defaults of the running game. They are read once, because every baseline depends on them.
pub fn get() -> &'static Defaults {
    static DEFAULTS: OnceLock<Defaults> = OnceLock::new();
    DEFAULTS.get_or_init(read)
}

/// The defaults that the project's settings name now. The editor uses this, since a user may
/// change the setting while it runs.
pub fn read() -> Defaults {
    let written = engine::setting(SETTING);
    let (first, latest) = (Defaults::FIRST_VERSION, Defaults::LATEST_VERSION);
    let number = written.to_string().trim().parse::<f64>().ok();
    let version = if written.is_nil() { Some(first as f64) } else { number };
    let whole = version.filter(|version| version.fract() == 0.0);
    whole.and_then(|version| Defaults::of_version(version as i64)).unwrap_or_else(|| {
        let nearest = (version.unwrap_or_default() as i64).clamp(first, latest);
        diagnostics::error(format!(
            "the project setting {SETTING} is \"{written}\", so {nearest} is used. \
             Set it to a whole number from {first} to {latest}"
        ));
        Defaults::of_version(nearest).expect("the number was clamped to the known versions")
    })
}
