//! One actor: its life cycle, its set-up, its actions, and giving it a state.

pub mod actions;
pub mod added;
pub mod apply;
pub mod implicit;
pub mod lifecycle;
pub mod set_up;
pub mod shared;
pub mod statics;
