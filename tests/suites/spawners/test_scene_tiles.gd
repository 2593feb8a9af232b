extends "fixtures/spawner_test.gd"
## The scene tiles of a `TileMapLayer` are placed actors, known by their cell.

## Without the navigation module, the engine logs an error for these layers.
const OPTIONAL_MODULES := true
const FIELD := preload("fixtures/field.tscn")
const SAVE := "user://tiles.save"


## The second process.
func run(_args: Array) -> void:
	check(world.load_from_file(SAVE).was_successful())
	await _open_field()
	check_eq(healths(), [4, 6])
	rest()
	await frames()
	check_eq(healths(), [10, 10, 10])


func test_rest_brings_back_a_tile_and_restores_the_others() -> void:
	await _played()
	check_counts(rest(), {"restored": 2, "respawned": 1})
	await frames()
	check_eq(healths(), [10, 10, 10])


func test_tiles_return_as_they_were_left() -> void:
	var field := await _played()
	for visit in 2:
		await close(field)
		field = await _open_field()
		check_eq(healths(), [4, 6], "visit %d" % visit)


func test_tiles_outlast_their_layer_making_them_again() -> void:
	var field := await _played()
	var layer := field.get_node("Tiles")
	tree.root.remove_child(field)
	await frames()
	await enter(field)
	check_eq(healths(), [4, 6], "off the tree")
	tree.root.remove_child(field)
	await enter(field)
	await frames()
	check_eq(healths(), [4, 6], "out and in within a frame")
	_enable(layer, false)
	await frames(2)
	_enable(layer, true)
	await frames(2)
	check_eq(healths(), [4, 6], "disabled")
	layer.tile_set.emit_changed()
	await frames(2)
	check_eq(healths(), [4, 6], "a changed tile set")


func test_respawned_tile_is_not_doubled_when_the_layer_makes_it_again() -> void:
	var field := await _played()
	rest()
	await frames()
	tree.root.remove_child(field)
	await frames()
	await enter(field)
	await frames()
	check_eq(healths(), [10, 10, 10])


func test_tile_taken_in_the_frame_that_its_level_leaves_stays_taken() -> void:
	var field := await _open_field()
	minions()[0].die()
	await close(field)
	await _open_field()
	check_eq(healths(), [10, 10])


func test_checkpoint_holds_tiles() -> void:
	var field := await _played()
	var save := world.export_persistent_snapshot(true)
	var id := world.get_container_id(field)
	await close(field)
	world.forget_container(id)
	world.import_persistent_snapshot(save)
	await _open_field()
	check_eq(healths(), [4, 6])


func test_checkpoint_brings_back_a_tile_that_was_taken_since() -> void:
	await _played()
	var save := world.export_persistent_snapshot(true)
	minions()[0].die()
	await frames()
	check(world.import_persistent_snapshot(save).was_successful())
	await frames()
	check_eq(healths(), [4, 6])


func test_another_process_knows_the_tiles_of_a_save() -> void:
	await _played()
	check_eq(world.save_to_file(SAVE, true), OK)
	var child := run_child(get_script().resource_path)
	check_eq(child.exit_code, 0, child.output)


func test_actor_that_code_spawns_under_a_layer_is_no_tile() -> void:
	var field := await _open_field()
	var minion := Spawner.MINION.instantiate()
	minion.position = Vector2(9, 8)
	field.get_node("Tiles").add_child(minion)
	check_eq(info(id_of(minion)).actor_origin, WsrfStateNode.ORIGIN_RUNTIME_SPAWNED)


func _make_field() -> Node:
	var field := FIELD.instantiate()
	for column in 3:
		field.get_node("Tiles").set_cell(
			Vector2i(column, 0), 0, Vector2i.ZERO, 2 if column == 2 else 1
		)
	return field


func _enable(tiles: Node, is_enabled: bool) -> void:
	tiles.enabled = is_enabled


func _open_field() -> Node:
	var field := await enter(_make_field())
	await frames()
	return field


func _played() -> Node:
	var field := await _open_field()
	var all := minions()
	all[0].die()
	all[1].health = 4
	all[2].health = 6
	await frames()
	return field
