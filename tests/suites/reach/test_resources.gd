extends "fixtures/reach_test.gd"
## Resources are captured, whether they are built into a scene or in files, and however deep.


func test_a_material_that_is_built_into_the_scene_is_captured() -> void:
	await check_captured("moor", _fade, _colours)


func test_a_shape_is_captured() -> void:
	await check_captured("moor", func(): at("Bubble/Shape").shape.radius = 40.0, _radius)


func test_an_environment_is_captured_with_its_sky() -> void:
	await check_captured("moor", _start_a_storm, _weather)


func test_an_image_that_play_has_drawn_on_is_captured() -> void:
	await check_captured("moor", _explore, _explored)


func test_an_image_that_play_has_not_changed_is_not_in_the_save() -> void:
	await start("moor")
	_explore()
	var size := body_of(world.export_persistent_snapshot(true)).size()
	check(size < 4000, "%d bytes" % size)


func test_stats_in_a_file_are_captured() -> void:
	await check_captured("castle", func(): _wear(at("Knight").stats), _knight)


func test_an_inventory_in_a_constant_is_captured() -> void:
	await check_captured("castle", func(): _wear(at("Porter").bag()), _bag)


func test_an_inventory_in_a_constant_can_be_listed_as_owned() -> void:
	await prepare()
	level = build("castle")
	state_of(at("Porter")).owned_resources = ["BAG"]
	await enter(level)
	bus.facts.bag = at("Porter").bag()
	_wear(at("Porter").bag())
	await rest_cleanly()
	check_eq(_bag(), [30, [], 2, 0])


func test_a_death_heals_a_player_whose_stats_are_in_a_file() -> void:
	await start("castle")
	at("Hero").stats.points = 0
	await rest_cleanly()
	check_eq(at("Hero").stats.points, 0, "a rest does not select him")
	await die()
	check_eq(at("Hero").stats.points, 30)


func test_a_reset_after_coming_back_gives_the_values_of_the_file() -> void:
	await check_each_way("castle", func(): _wear(at("Knight").stats), _check_a_rest_heals)


func test_a_save_holds_only_what_differs_from_the_file() -> void:
	await start("castle")
	var stats: Resource = at("Knight").stats
	stats.list.append("Words that play has added")
	var body := body_of(world.export_persistent_snapshot(true)).hex_encode()
	check(stats.list[0].to_utf8_buffer().hex_encode() in body, "the change")
	check(stats.motto.to_utf8_buffer().hex_encode() not in body, "what the file has")


func _fade() -> void:
	at("Ghost").material_override.albedo_color.a = 0.0
	at("Crate").mesh.material.albedo_color = Color.BLACK


func _colours() -> Array:
	return [at("Ghost").material_override.albedo_color, at("Crate").mesh.material.albedo_color]


func _radius() -> float:
	return at("Bubble/Shape").shape.radius


func _start_a_storm() -> void:
	at("Weather").environment.fog_enabled = true
	at("Weather").environment.sky.sky_material.sky_top_color = Color.BLACK


func _weather() -> Array:
	var air: Environment = at("Weather").environment
	return [air.fog_enabled, air.sky.sky_material.sky_top_color]


func _explore() -> void:
	at("Map").explored.set_pixel(3, 3, Color.WHITE)


func _explored() -> Color:
	return at("Map").explored.get_pixel(3, 3)


func _wear(stats: Resource) -> void:
	stats.points = 1
	stats.list.append("dent")
	stats.inner.points = 9
	stats.unexported = 4


func _look_at(stats: Resource) -> Array:
	return [stats.points, stats.list.duplicate(), stats.inner.points, stats.unexported]


func _knight() -> Array:
	return _look_at(at("Knight").stats)


func _bag() -> Array:
	return _look_at(at("Porter").bag())


func _check_a_rest_heals(way: String) -> void:
	await rest_cleanly()
	check_eq(_knight(), [30, [], 2, 0], way)
