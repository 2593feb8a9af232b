//! The pipeline. A reset, an import and a level's return are each a [`job::Job`]: a list of tasks
//! that is taken through the phases one step at a time, so that it can stop and go on later.

mod budget;
mod busy_actors;
pub mod coop;
mod job;
mod operation;
pub mod plan;
mod precedence;
mod precheck;
pub mod scheduler;
mod shared;
mod steps;
pub mod surroundings;
mod task;

pub use budget::Budget;
pub use operation::{ReportSink, Work, fail};
