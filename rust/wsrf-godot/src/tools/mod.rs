//! What helps the developer and changes no game: the editor, the debugger and warnings.

pub mod debug;
#[cfg(feature = "editor")]
pub mod editor;
pub mod inspect;
