//! What an actor's state is, and how it is read, compared and written.

pub mod capture;
pub mod value;
