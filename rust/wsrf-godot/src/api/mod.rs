//! The classes that scripts see: arguments in, result out. Their `///` comments are the editor's
//! help pages, so they are BBCode.
//!
//! A method that can run game code takes `gd_self`, since that code may call back in.

use godot::prelude::*;

mod arguments;
mod capturer;
mod checkpoint;
mod defaulted;
mod enums;
mod expected;
mod level;
mod options;
mod policy;
mod report;
mod request;
mod save_options;
mod save_report;
mod state_node;
mod subsystem;

pub use enums::register_enums;
pub use policy::WsrfResetPolicy;
pub use report::WsrfResetReport;
pub use request::WsrfResetRequest;
pub use state_node::WsrfStateNode;

/// What `await` turns into the report: its `completed` signal while that is still to come.
fn awaitable(report: &Gd<RefCounted>, is_pending: bool) -> Variant {
    match is_pending {
        true => Signal::from_object_signal(report, "completed").to_variant(),
        false => report.to_variant(),
    }
}
