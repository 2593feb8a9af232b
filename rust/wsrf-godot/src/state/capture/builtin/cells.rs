//! The cells of tile layers and grid maps. Only those that differ are written, or saved.

use crate::engine::{self, name};
use crate::state::capture::Stage;
use crate::state::capture::rules::{ClassRule, computed};
use godot::prelude::*;
use wsrf_core::cells::{self, Grid, Record};

/// A grid map has no more ways to turn a cell.
const ORIENTATIONS: i32 = 24;

pub const TILES: ClassRule = ClassRule::new(
    &["TileMapLayer"],
    Stage::Other,
    &[computed("tile_map_data", read_tiles).write(write_tiles).cells(Grid::Tiles)],
);

pub const GRID_MAP: ClassRule = ClassRule::new(
    &["GridMap"],
    Stage::Other,
    &[computed("data", read_grid_map).write(write_grid_map).cells(Grid::GridMap)],
);

fn bytes(value: &Variant) -> PackedByteArray {
    value.try_to().unwrap_or_default()
}

fn variant(bytes: Vec<u8>) -> Variant {
    PackedByteArray::from(bytes).to_variant()
}

/// What a save holds of the cells `value`.
pub fn to_changes(grid: Grid, baseline: &Variant, value: &Variant) -> Variant {
    variant(grid.changes(bytes(baseline).as_slice(), bytes(value).as_slice()))
}

/// The cells that a save stands for. As an extra property, they were saved as the engine gives them.
pub fn from_saved(grid: Grid, baseline: &Variant, saved: &Variant) -> Option<Variant> {
    match (grid, saved.get_type()) {
        (_, VariantType::PACKED_BYTE_ARRAY) => {
            Some(variant(grid.apply(bytes(baseline).as_slice(), bytes(saved).as_slice())))
        }
        (Grid::GridMap, VariantType::DICTIONARY) => Some(from_grid_map_data(saved)),
        _ => None,
    }
}

fn read_tiles(layer: &Gd<Node>, property: &StringName) -> Variant {
    variant(Grid::Tiles.whole(cells::records(bytes(&engine::get(layer, property)).as_slice())))
}

fn read_grid_map(map: &Gd<Node>, property: &StringName) -> Variant {
    from_grid_map_data(&engine::get(map, property))
}

fn from_grid_map_data(data: &Variant) -> Variant {
    let cells = data.try_to::<AnyDictionary>().ok().and_then(|data| data.get("cells"));
    let cells = cells.and_then(|cells| cells.try_to::<PackedInt32Array>().ok()).unwrap_or_default();
    variant(Grid::GridMap.whole(cells.to_byte_array().as_slice().as_chunks().0))
}

fn for_each_change(grid: Grid, live: &Variant, wanted: &Variant, set: impl FnMut(&Record)) {
    let changes = grid.changes(bytes(live).as_slice(), bytes(wanted).as_slice());
    cells::records(&changes).iter().for_each(set);
}

/// A record as six signed numbers of 16 bits.
fn numbers(record: &Record) -> [i32; 6] {
    std::array::from_fn(|at| i16::from_le_bytes([record[2 * at], record[2 * at + 1]]).into())
}

/// Writing the whole property would make every scene tile anew.
fn write_tiles(layer: &Gd<Node>, property: &StringName, wanted: &Variant) {
    for_each_change(Grid::Tiles, &read_tiles(layer, property), wanted, |record| {
        let [x, y, source, column, row, alternative] = numbers(record);
        let (cell, tile) = (Vector2i::new(x, y), Vector2i::new(column, row));
        engine::call(layer, name!("set_cell"), vslice![cell, source, tile, alternative]);
    });
}

fn write_grid_map(map: &Gd<Node>, property: &StringName, wanted: &Variant) {
    for_each_change(Grid::GridMap, &read_grid_map(map, property), wanted, |record| {
        let [x, y, z, _, item, rest] = numbers(record);
        let item = if Grid::GridMap.is_erased(record) { -1 } else { item & 0xFFFF };
        let orientation = (rest & 0x1F) % ORIENTATIONS;
        engine::call(
            map,
            name!("set_cell_item"),
            vslice![Vector3i::new(x, y, z), item, orientation],
        );
    });
}
