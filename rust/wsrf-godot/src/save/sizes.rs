//! Keeps a few bytes of a save from making the engine allocate without bound.

use crate::state::value::Value;
use godot::builtin::{Variant, VariantType};

/// How many particles, points and vertices one load may add to what the game's scenes have.
const MAX_ADDED: f64 = (1 << 19) as f64;
/// The engine allocates or repeats this many of something. Each entry is the end of a property's name.
const COUNTS: [&str; 12] = [
    "amount",
    "columns",
    "fixed_fps",
    "iterations",
    "max_slides",
    "count",
    "polyphony",
    "contacts_reported",
    "max_results",
    "buffer_size",
    "frames",
    "steps",
];
/// It allocates in proportion to the product of two of these. Each entry is a part of the name.
const SIDES: [&str; 9] = [
    "segments",
    "rings",
    "subdiv",
    "sides",
    "resolution",
    "sections",
    "font_size",
    "outline_size",
    "map_",
];
/// A curve has a baked point at each of these distances.
const MIN_BAKE_INTERVAL: f64 = 0.01;

/// What one load has used so far.
#[derive(Default)]
pub struct Sizes(f64);

impl Sizes {
    /// Counts an object that is made with `unsaved` more properties than the save gives it. A real
    /// save has nearly all of them, so its objects take memory in proportion to its size.
    pub fn add_object(&mut self, unsaved: usize) -> Result<(), String> {
        self.0 += unsaved as f64;
        if self.0 > MAX_ADDED {
            Err("more objects than its size accounts for".into())
        } else {
            Ok(())
        }
    }

    /// Whether [`Self::allow`] could refuse the value. Most properties are no sizes.
    pub fn may_refuse(property: &str, saved: &Value) -> bool {
        let is_size = || {
            COUNTS.iter().any(|end| property.ends_with(end))
                || SIDES.iter().any(|part| property.contains(part))
        };
        matches!(saved, Value::Plain(it) if it.get_type() == VariantType::INT && is_size())
            || ["bake_interval", "preprocess"].contains(&property)
    }

    /// Checks a saved value for one of the engine's properties. `authored` is the one it replaces.
    pub fn allow(&mut self, property: &str, saved: &Value, authored: &Value) -> Result<(), String> {
        // A conversion that fails is slow, and most values are no numbers.
        let is_of = |value: &Variant, kinds: &[VariantType]| kinds.contains(&value.get_type());
        let number = |value: &Value| match value {
            Value::Plain(it)
                if is_of(it, &[VariantType::BOOL, VariantType::INT, VariantType::FLOAT]) =>
            {
                it.try_to_relaxed::<f64>().ok()
            }
            _ => None,
        };
        let is_whole = matches!(authored, Value::Plain(it) if is_of(it, &[VariantType::INT]));
        let cost = |number: f64| match property {
            "bake_interval" if number < MIN_BAKE_INTERVAL => f64::INFINITY,
            // An emitter simulates this many seconds at once.
            "preprocess" => number * 1000.0,
            _ if is_whole && COUNTS.iter().any(|end| property.ends_with(end)) => number,
            _ if is_whole && SIDES.iter().any(|part| property.contains(part)) => number * number,
            _ => 0.0,
        };
        let Some(authored) = number(authored) else {
            return Ok(());
        };
        let saved = number(saved).filter(|number| !number.is_nan()).map_or(f64::INFINITY, f64::abs);
        let added = if saved == authored.abs() {
            0.0
        } else {
            (cost(saved) - cost(authored).min(f64::MAX)).max(0.0)
        };
        if added > 0.0 && self.0 + added > MAX_ADDED {
            return Err(format!("a {property} that would take too much memory"));
        }
        self.0 += added;
        Ok(())
    }
}
