extends "fixtures/reach_test.gd"
## Resources that a node holds in a less plain way, or that an actor comes by only in play.

const QUEST := "res://suites/reach/fixtures/quest.tres"


func test_shader_parameters_curves_gradients_and_overrides_are_captured() -> void:
	await check_captured("gallery", _redecorate, _decoration)


func test_a_file_that_an_actor_picked_up_is_saved_with_its_changes() -> void:
	await check_kept("gallery", _pick_up_a_quest, _picked_up, WAYS)


func test_a_new_game_and_an_older_save_put_back_a_file_that_an_actor_picked_up() -> void:
	await start("gallery")
	await save_game()
	var quest: Resource = load(QUEST)
	for undo: Callable in [load_game, new_game]:
		_pick_up_a_quest()
		await undo.call()
		check_eq([_picked_up(), quest.points, quest.inner.points], [[], 30, 2], undo.get_method())
	quest.points = 30
	quest.inner.points = 2


func test_a_file_of_a_level_that_is_away_is_in_the_save_of_the_next_run() -> void:
	await check_each_way("moor", _wound_the_knight, _check_the_knight_is_wounded, LOADS)


func test_a_file_that_two_actors_hold_is_in_the_save_once() -> void:
	await start("inn")
	at("Bandit").stats.motto = "Only once"
	var bytes := body_of(world.export_persistent_snapshot(true)).hex_encode()
	check_eq(bytes.count("Only once".to_utf8_buffer().hex_encode()), 1)


func test_untouched_levels_come_back_without_a_warning() -> void:
	for scene in ["gallery", "moor", "castle", "plaza", "theatre", "belfry", "maze", "dojo"]:
		await start(scene)
		await leave_and_return(scene)
		await save_game()
		await rest_cleanly()
		await continue_game()
		await start_over()


func _redecorate() -> void:
	at("Flash").material.set_shader_parameter("amount", 1.0)
	at("Own").material.blend_mode = CanvasItemMaterial.BLEND_MODE_ADD
	at("Rope").curve.add_point(Vector2(3, 4))
	at("Trail").gradient.add_point(0.5, Color.RED)
	at("Bar").get_theme_stylebox("panel").bg_color = Color.RED
	at("Wall").get_surface_override_material(0).roughness = 0.25
	at("Wall").mesh.size = Vector3(2, 2, 2)


func _decoration() -> Array:
	return [
		at("Flash").material.get_shader_parameter("amount"),
		at("Own").material.blend_mode,
		range(at("Rope").curve.point_count).map(at("Rope").curve.get_point_position),
		Array(at("Trail").gradient.colors),
		at("Bar").get_theme_stylebox("panel").bg_color,
		at("Wall").get_surface_override_material(0).roughness,
		at("Wall").mesh.size,
	]


func _pick_up_a_quest() -> void:
	var quest: Resource = load(QUEST)
	at("Collector").items.append(quest)
	quest.points = 1
	quest.inner.points = 9


func _picked_up() -> Array:
	return at("Collector").items.map(
		func(it): return [it.resource_path, it.points, it.inner.points]
	)


func _wound_the_knight() -> void:
	await visit("castle")
	at("Knight").stats.points = 1
	await visit("moor")


func _check_the_knight_is_wounded(way: String) -> void:
	await visit("castle")
	check_eq(at("Knight").stats.points, 1, way)
