//! Catches WSRF's own panics, so that one costs an actor or an operation and not the whole game.
//! On a platform where a panic aborts, such as the web, nothing can be caught.

use godot::obj::Singleton;
use std::panic::{AssertUnwindSafe, catch_unwind};

#[derive(Debug, thiserror::Error)]
#[error("WSRF has met a fault of its own ({0}). Please report it to WSRF's authors, with the log")]
pub struct Panic(String);

pub fn catch<T>(work: impl FnOnce() -> T) -> Result<T, Panic> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        Panic(text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message").to_owned())
    })
}

/// Panics if the engine's metadata `_wsrf_panic_in` names this place. No input is known to cause a
/// panic, so this is how the tests reach the code that handles one. Only the debug library has it.
pub fn panic_if_asked(place: &str) {
    if cfg!(debug_assertions) {
        let (engine, key) = (godot::classes::Engine::singleton(), super::name!("_wsrf_panic_in"));
        if engine.has_meta(key) && engine.get_meta(key).to_string() == place {
            std::panic::resume_unwind(Box::new(format!("a test asked for a panic in {place}")));
        }
    }
}
