//! The classes that scripts see: arguments in, result out. Their `///` comments are the editor's
//! help pages, so they are BBCode.
//!
//! A method that can run game code takes `gd_self`, since that code may call back in.

mod arguments;
mod capturer;
mod defaulted;
mod enums;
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
pub use report::WsrfResetReport;
pub use request::WsrfResetRequest;

/// Lets the layers below read these classes.
pub fn register_readers() {
    use crate::lifecycle::authored::{Readers, read_with};
    read_with(Readers {
        state_node: state_node::WsrfStateNode::settings,
        policy: policy::WsrfResetPolicy::read,
    });
}
