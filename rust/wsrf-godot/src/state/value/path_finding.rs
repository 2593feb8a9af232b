//! The points and walls of the engine's path finders, which have methods for them but no property.

use crate::engine::IsA;
use godot::classes::{AStar2D, AStar3D, AStarGrid2D};
use godot::prelude::*;

/// A larger grid is not built for a save, since its size is a few bytes there.
const MOST_CELLS: i64 = 1 << 24;

/// How to read and write all of them as one value.
pub struct Adapter {
    pub name: &'static str,
    pub read: fn(&Gd<Object>) -> Variant,
    pub write: fn(&Gd<Object>, &Variant),
}

pub fn adapter(object: &Gd<Object>) -> Option<&'static Adapter> {
    let all: [(_, &'static Adapter); 3] =
        [("AStar2D", &IN_2D), ("AStar3D", &IN_3D), ("AStarGrid2D", &GRID)];
    all.into_iter().find(|(class, _)| object.is_a(class)).map(|(_, adapter)| adapter)
}

/// gdext turns any value into a packed array without an error, so the type is checked first.
fn numbers(value: &Variant) -> Option<PackedInt64Array> {
    (value.get_type() == VariantType::PACKED_INT64_ARRAY).then(|| value.to())
}

fn bits(number: impl Into<f64>) -> i64 {
    number.into().to_bits() as i64
}

fn number(bits: i64) -> f64 {
    f64::from_bits(bits as u64)
}

/// Each point is its id, its weight, whether it is disabled, how many neighbours it has, its
/// coordinates, and the ids of those neighbours.
macro_rules! graph {
    ($class:ident, $vector:ident, $axes:literal) => {
        Adapter {
            name: "points",
            read: |object| {
                let (graph, mut all) = (object.clone().cast::<$class>(), Vec::new());
                for &id in graph.get_point_ids().as_slice() {
                    let neighbours = graph.get_point_connections(id);
                    let (weight, is_off) =
                        (graph.get_point_weight_scale(id), graph.is_point_disabled(id));
                    all.extend([id, bits(weight), is_off.into(), neighbours.len() as i64]);
                    all.extend(graph.get_point_position(id).to_array().map(bits));
                    all.extend(neighbours.as_slice());
                }
                PackedInt64Array::from(all).to_variant()
            },
            write: |object, value| {
                let (mut graph, Some(all)) = (object.clone().cast::<$class>(), numbers(value))
                else {
                    return;
                };
                let (mut rest, mut links) = (all.as_slice(), Vec::new());
                graph.clear();
                while let Some((&[id @ (0..), weight, is_off, count], after)) =
                    rest.split_first_chunk()
                    && let Some((place, after)) = after.split_first_chunk::<$axes>()
                    && let Some((neighbours, after)) = after.split_at_checked(count as usize)
                {
                    let place = $vector::from_array(place.map(|it| number(it) as real));
                    graph
                        .add_point_ex(id, place)
                        .weight_scale(number(weight).max(0.0) as f32)
                        .done();
                    graph.set_point_disabled_ex(id).disabled(is_off != 0).done();
                    links.extend(neighbours.iter().map(|&to| (id, to)));
                    rest = after;
                }
                for (from, to) in links {
                    if from != to && graph.has_point(to) {
                        graph.connect_points_ex(from, to).bidirectional(false).done();
                    }
                }
            },
        }
    };
}

const IN_2D: Adapter = graph!(AStar2D, Vector2, 2);
const IN_3D: Adapter = graph!(AStar3D, Vector3, 3);

/// Each cell that is solid or has a weight is its coordinates and those two. A grid that needs an
/// `update()` has no cells, and gives nil.
const GRID: Adapter = Adapter { name: "cells", read: read_grid, write: write_grid };

fn read_grid(object: &Gd<Object>) -> Variant {
    let grid = object.clone().cast::<AStarGrid2D>();
    if grid.is_dirty() {
        return Variant::nil();
    }
    let (region, mut all) = (grid.get_region(), Vec::new());
    for y in region.position.y..region.end().y {
        for cell in (region.position.x..region.end().x).map(|x| Vector2i::new(x, y)) {
            let (is_solid, weight) = (grid.is_point_solid(cell), grid.get_point_weight_scale(cell));
            if is_solid || weight != 1.0 {
                all.extend([cell.x.into(), y.into(), is_solid.into(), bits(weight)]);
            }
        }
    }
    PackedInt64Array::from(all).to_variant()
}

fn write_grid(object: &Gd<Object>, value: &Variant) {
    let mut grid = object.clone().cast::<AStarGrid2D>();
    let region = grid.get_region();
    let Some(all) = numbers(value)
        .filter(|_| i64::from(region.size.x) * i64::from(region.size.y) <= MOST_CELLS)
    else {
        return;
    };
    grid.update();
    grid.fill_solid_region_ex(region).solid(false).done();
    grid.fill_weight_scale_region(region, 1.0);
    for &[x, y, is_solid, weight] in all.as_slice().as_chunks().0 {
        let cell = Vector2i::new(x as i32, y as i32);
        if grid.is_in_boundsv(cell) {
            grid.set_point_solid_ex(cell).solid(is_solid != 0).done();
            grid.set_point_weight_scale(cell, number(weight).max(0.0) as f32);
        }
    }
}
