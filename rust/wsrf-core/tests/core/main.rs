//! The core's tests: one module per topic, in one binary so that they link once.

mod actions;
mod addresses;
mod belonging;
mod cells;
mod decisions;
mod departures;
mod dice;
mod history;
mod identity;
mod ids;
mod implicit;
mod importing;
mod life;
mod matching;
mod model;
mod ownership;
mod policy;
mod queue;
mod report;
mod selection;
mod siblings;
mod snapshot;
mod suggest;
mod support;
mod tags;
