//! The pipeline. A reset, an import and a level's return are each a [`job::Job`]: a list of tasks
//! that is taken through the phases one step at a time, so that it can pause and go on.

mod job;
mod plan;
mod precedence;
mod precheck;
pub mod scheduler;
mod steps;
mod task;
