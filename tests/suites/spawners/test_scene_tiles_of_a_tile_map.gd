extends "test_scene_tiles.gd"
## The same rules for the older `TileMap`, whose layers all put their tiles under the one node.

const NEED_DEPRECATED := ["*"]

const OLD_FIELD := preload("fixtures/old_field.tscn")


func test_tiles_in_one_cell_of_two_layers_are_two_actors() -> void:
	var field := await _open_stack()
	if not check_eq(healths(), [10, 10], "on the first visit"):
		return
	minions()[0].health = 4
	var hurt := id_of(minions()[0])
	minions()[1].die()
	await close(field)
	await _open_stack()
	check_eq([healths(), minions().map(id_of)], [[4], [hurt]])
	check_counts(rest(), {"restored": 1, "respawned": 1})
	await frames()
	check_eq(healths(), [10, 10])


func _make_field() -> Node:
	var field := OLD_FIELD.instantiate()
	for column in 3:
		field.get_node("Tiles").set_cell(
			0, Vector2i(column, 0), 0, Vector2i.ZERO, 2 if column == 2 else 1
		)
	return field


func _enable(tiles: Node, is_enabled: bool) -> void:
	tiles.set_layer_enabled(0, is_enabled)


func _open_stack() -> Node:
	var field := OLD_FIELD.instantiate()
	field.get_node("Tiles").add_layer(1)
	for layer in 2:
		field.get_node("Tiles").set_cell(layer, Vector2i.ZERO, 0, Vector2i.ZERO, 1)
	await enter(field)
	await frames()
	return field
