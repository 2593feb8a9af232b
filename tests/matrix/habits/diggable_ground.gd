extends TileMapLayer
## Ground whose tiles crack and then vanish, and which turns its marker tiles into gems.

const KIND := "prop"
const Kit := preload("parts/kit.gd")
const DIRT := Vector2i(0, 0)
const CRACKED := Vector2i(1, 0)
const MARKER := Vector2i(2, 0)

var damage: Dictionary[Vector2i, int] = {}


func _ready():
	for cell in get_used_cells_by_id(0, MARKER):
		var gem = load("res://matrix/scenes/parts/gem.tscn").instantiate()
		gem.position = map_to_local(cell)
		add_child(gem)
		erase_cell(cell)


func dig(cell):
	damage[cell] = damage.get(cell, 0) + 1
	if damage[cell] >= 2:
		erase_cell(cell)
		damage.erase(cell)
	else:
		set_cell(cell, 0, CRACKED)


static func build(actor):
	var atlas := TileSetAtlasSource.new()
	atlas.texture = GradientTexture2D.new()
	for tile in [DIRT, CRACKED, MARKER]:
		atlas.create_tile(tile)
	actor.tile_set = TileSet.new()
	actor.tile_set.add_source(atlas, 0)
	for x in 5:
		actor.set_cell(Vector2i(x, 0), 0, DIRT)
	actor.set_cell(Vector2i(1, 1), 0, MARKER)


static func moves():
	return [
		func(actor, _level): actor.dig(Vector2i(1, 0)),
		func(actor, _level): actor.dig(Vector2i(3, 0)),
		func(actor, _level): actor.dig(Vector2i(1, 0)),
		func(_actor, level): level.get_tree().call_group("loot", "collect"),
	]
