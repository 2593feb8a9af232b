//! Where a destroyed actor will return, even if the actors around it are destroyed too.

use godot::prelude::*;
use wsrf_core::Key;

use crate::engine::{self, name};
use crate::state::capture;
use crate::state::value::Value;
use crate::world::{ActorData, World};

/// Replaced baselines can make two actors each other's parent.
const MOST_ANCESTORS: usize = 64;

/// A `Transform3D` or a `Transform2D`, as it is carried up through a node's ancestors.
struct Placement {
    transform: Variant,
    is_global: bool,
}

impl Placement {
    /// As in the engine, a parent of another kind passes nothing on.
    fn within(self, parent: Option<Self>) -> Self {
        let joined = parent.filter(|_| !self.is_global).and_then(|parent| {
            let transform =
                parent.transform.evaluate(&self.transform, VariantOperator::MULTIPLY)?;
            Some(Self { transform, ..parent })
        });
        joined.unwrap_or(Self { is_global: true, ..self })
    }
}

/// The nearest living ancestor, and the global transform. `None` if no reset would bring it back.
pub fn home(world: &World, key: Key) -> Option<(Gd<Node>, Variant)> {
    let resettable = |key| {
        let record = world.records.get(key)?;
        (record.policy().mode.answers_resets() && !record.is_consumed()).then_some(&record.data)
    };
    let mut data = resettable(key)?;
    let mut placement = at_baseline(data, 0)?;
    for _ in 0..MOST_ANCESTORS {
        let parent = &data.home()?.parent;
        if let Some(node) = parent.node(world).filter(|node| node.is_inside_tree()) {
            return Some((node.clone(), placement.within(present(&node)).transform));
        }
        let address = parent.address.as_ref()?;
        let outer = address.base.actor()?;
        data = resettable(world.records.find(outer)?)?;
        let paths = data.first.as_ref()?.baseline.paths();
        let encloses = |at: &usize| {
            let rest = address.path.strip_prefix(&paths[*at]);
            *at == 0 || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        for component in (0..paths.len()).rev().filter(encloses) {
            placement = placement.within(at_baseline(data, component));
        }
    }
    None
}

/// `None` for a node that has no place in 2D or 3D.
pub fn global_transform(node: &Gd<Node>) -> Option<Variant> {
    let is_placed = node.is_class("Node3D") || node.is_class("CanvasItem");
    is_placed.then(|| engine::call(node, name!("get_global_transform"), &[]))
}

fn present(node: &Gd<Node>) -> Option<Placement> {
    Some(Placement { transform: global_transform(node)?, is_global: true })
}

/// `None` for a `Control`, whose place depends on its parent's size.
fn at_baseline(data: &ActorData, component: usize) -> Option<Placement> {
    let baseline = &data.first.as_ref()?.baseline;
    let replaced = data.replaced_baseline.as_deref().cloned().unwrap_or_default().delta;
    let read = |label: &str| {
        let mut fields = baseline.components[component].captured.fields();
        let (at, _) = fields.find(|(_, it)| capture::is_placement(it) && &*it.label == label)?;
        match baseline.target_value(&replaced, component, at) {
            Value::Plain(value) => Some(value),
            _ => None,
        }
    };
    let flat = || {
        let angle = |label| read(label).and_then(|it| it.try_to().ok()).unwrap_or(0.0);
        let vector = |label| read(label)?.try_to::<Vector2>().ok();
        let (scale, origin) = (vector("scale").unwrap_or(Vector2::ONE), vector("position")?);
        let transform = Transform2D::from_angle_scale_skew_origin(
            angle("rotation"),
            scale,
            angle("skew"),
            origin,
        );
        Some(transform.to_variant())
    };
    Some(Placement {
        transform: read("transform").or_else(flat)?,
        is_global: read("top_level").is_some_and(|it| it.booleanize()),
    })
}
