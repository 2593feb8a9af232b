mod cost;
mod damage;
mod evidence;
mod files;
mod forge;
mod forgeries;
mod format;
mod interruptions;
pub mod sample;
