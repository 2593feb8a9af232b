mod cost;
mod damage;
mod files;
mod forge;
mod forgeries;
mod format;
mod interruptions;
pub mod sample;
