extends "../physics/fixtures/space_test.gd"
## Nodes whose state takes more than writing a property.

const SIDE := 40


func test_a_bar_gets_its_value_although_its_range_was_changed() -> void:
	var bar: ProgressBar = place(holding("Bar", ProgressBar.new())).get_node("Bar")
	bar.value = 100
	await begin()
	bar.max_value = 500
	bar.min_value = 200
	bar.value = 400
	rest_and_load_back()
	check_eq([bar.min_value, bar.max_value, bar.value], [200.0, 500.0, 400.0])
	rest_cleanly()
	check_eq([bar.min_value, bar.max_value, bar.value], [0.0, 100.0, 100.0])


func test_a_text_that_a_limit_has_cut_is_restored() -> void:
	var edit: LineEdit = place(LineEdit.new())
	edit.text = "Locked"
	await begin()
	edit.max_length = 2
	rest_cleanly()
	check_eq(edit.text, "Locked")


func test_the_items_of_a_list_are_restored() -> void:
	var list: ItemList = place(ItemList.new())
	list.add_item("Sword")
	list.add_item("Axe")
	await begin()
	list.remove_item(0)
	rest_cleanly()
	check_eq([list.item_count, list.get_item_text(0), list.get_item_text(1)], [2, "Sword", "Axe"])


func test_a_saved_text_loads_no_file_from_outside_the_project() -> void:
	var label: RichTextLabel = place(RichTextLabel.new())
	await begin()
	for path in [
		"user://a.tres", "/tmp/a.tres", "res://../a.tres", "..\\a.tres", "res://art/a.png"
	]:
		label.text = "[b]1/2 / 3[/b] [img]%s[/img] [font=%s]" % [path, path]
		var written := label.text
		rest_and_load_back()
		var escaped := written.replace("[img", "[lb]img").replace("[font", "[lb]font")
		check_eq(label.text, written if path.ends_with("png") else escaped)


func test_an_excluded_property_is_left_alone() -> void:
	var label: Label = place(holding("Label", Label.new())).get_node("Label")
	state_of(at("Actor")).excluded_properties = ["Label:text"]
	await begin()
	label.text = "Open"
	label.uppercase = true
	rest_cleanly()
	check_eq([label.text, label.uppercase], ["Open", false])


func test_a_save_holds_only_the_tiles_that_changed() -> void:
	var layer: TileMapLayer = place(TileMapLayer.new())
	for index in SIDE * SIDE:
		layer.set_cell(_cell(index), index % 7, Vector2i(index % 5, index % 3), index % 2)
	await begin()
	var before := layer.get_used_cells().size()
	layer.erase_cell(Vector2i(-1, 0))
	layer.set_cell(Vector2i(0, 1), 9, Vector2i(1, 2), TileSetAtlasSource.TRANSFORM_TRANSPOSE)
	layer.set_cell(Vector2i(-300, 300), 1, Vector2i.ZERO)
	check(
		body_of(WorldStateSubsystem.export_persistent_snapshot(true)).size() < 800,
		"the save is small"
	)
	rest_and_load_back()
	check_eq(layer.get_cell_source_id(Vector2i(-1, 0)), -1)
	check_eq(
		layer.get_cell_alternative_tile(Vector2i(0, 1)), TileSetAtlasSource.TRANSFORM_TRANSPOSE
	)
	check_eq(layer.get_cell_atlas_coords(Vector2i(0, 1)), Vector2i(1, 2))
	check_eq(layer.get_cell_source_id(Vector2i(-300, 300)), 1)
	check_eq(layer.get_used_cells().size(), before)
	rest_cleanly()
	for index in SIDE * SIDE:
		if layer.get_cell_source_id(_cell(index)) != index % 7:
			check(false, "the tile at %s" % _cell(index))
	check_eq(layer.get_used_cells().size(), before)


func test_a_save_holds_only_the_grid_cells_that_changed() -> void:
	var grid: GridMap = place(GridMap.new())
	for index in SIDE * SIDE:
		grid.set_cell_item(Vector3i(_cell(index).x, -2, _cell(index).y), index, index % 24)
	await begin()
	grid.set_cell_item(Vector3i(-20, -2, 0), GridMap.INVALID_CELL_ITEM)
	grid.set_cell_item(Vector3i(-19, -2, 0), 40000, 22)
	check(
		body_of(WorldStateSubsystem.export_persistent_snapshot(true)).size() < 800,
		"the save is small"
	)
	rest_and_load_back()
	check_eq(_items(grid), [-1, 40000, 22])
	rest_cleanly()
	check_eq(_items(grid), [0, 1, 1])


func test_a_tile_that_was_erased_and_set_again_is_no_change() -> void:
	var layer: TileMapLayer = place(TileMapLayer.new())
	set_recreate(layer, WsrfResetPolicy.RECREATE_IF_CHANGED)
	for x in 3:
		layer.set_cell(Vector2i(x, 0), 0, Vector2i.ZERO)
	await begin()
	layer.erase_cell(Vector2i.ZERO)
	await frames()
	layer.set_cell(Vector2i.ZERO, 0, Vector2i.ZERO)
	check_eq(rest_cleanly().respawned, 0)


func test_a_camera_is_current_again_after_a_reset_and_a_load() -> void:
	for is_flat in [false, true]:
		flat = is_flat
		level = make_level()
		var main := add(level, "Main", spawn("Camera"))
		var turret := place(spawn("Camera"))
		await begin()
		main.make_current()
		turret.make_current()
		var bytes := WorldStateSubsystem.export_persistent_snapshot(true)
		rest_cleanly()
		check(main.is_current(), "after a reset")
		WorldStateSubsystem.import_persistent_snapshot(bytes)
		check(turret.is_current(), "after a load")
		level.free()


func test_the_only_camera_stays_current() -> void:
	var old: Camera3D = await enter(Camera3D.new())
	var camera: Camera3D = place(Camera3D.new())
	await begin()
	old.free()
	await frames()
	rest_cleanly()
	check(camera.current)


func test_a_camera_that_took_over_as_its_level_left_does_not_return_current() -> void:
	for is_flat in [false, true]:
		flat = is_flat
		for visit in 2:
			level = make_level("cameras %s" % flat)
			place(spawn("Camera"), "Cutscene")
			var main := add(level, "Main", spawn("Camera"))
			level.ready.connect(main.make_current)
			await begin()
			await frames()
			check(main.is_current(), "visit %d" % visit)
			level.free()
			await frames()


func test_a_smoothed_camera_snaps_to_its_restored_place() -> void:
	for is_remote in [false, true]:
		level = make_level()
		var player := Node2D.new()
		var camera: Camera2D = add(level if is_remote else player, "Camera", Camera2D.new())
		camera.position_smoothing_enabled = true
		if is_remote:
			add(player, "Remote", RemoteTransform2D.new()).remote_path = ^"../../Camera"
		place(player)
		await begin()
		player.position.x = 5000
		await frames(60)
		check(camera.get_screen_center_position().x > 4000, "it has followed")
		rest_cleanly()
		await frames()
		check_near(camera.get_screen_center_position(), Vector2.ZERO, 1.0)
		level.free()


func test_a_joint_that_the_game_has_opened_holds_as_it_first_did() -> void:
	add(level, "Hook", spawn("StaticBody"))
	var weight := add(level, "Weight", box("RigidBody", 0, -2))
	var pin: PinJoint3D = place(PinJoint3D.new())
	pin.node_a = ^"../Hook"
	pin.node_b = ^"../Weight"
	await begin()
	pin.node_b = ^""
	await ticks(30)
	check(weight.position.y < -3, "it falls")
	rest_cleanly()
	await ticks(90)
	check_near(weight.position.length(), 2.0, 0.2)


func _cell(index: int) -> Vector2i:
	return Vector2i(index % SIDE - 20, floori(index / float(SIDE)))


func _items(grid: GridMap) -> Array:
	var second := Vector3i(-19, -2, 0)
	return [
		grid.get_cell_item(Vector3i(-20, -2, 0)),
		grid.get_cell_item(second),
		grid.get_cell_item_orientation(second),
	]
