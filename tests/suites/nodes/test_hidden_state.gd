extends "../capture/fixtures/actor_test.gd"
## State that is easily overlooked comes back with no setting, and with no warning.

const Keeper := preload("fixtures/keeper.gd")
const Roller := preload("fixtures/roller.gd")
const LateLighter := preload("fixtures/late_lighter.gd")
const Starter := preload("fixtures/starter.gd")


func test_a_reset_restores_a_rarely_changed_property_of_a_component() -> void:
	var body := place(holding("Body", RigidBody3D.new())).get_node("Body")
	await begin()
	body.linear_damp = 3.0
	rest_cleanly()
	check_eq(body.linear_damp, 0.0)


func test_a_save_holds_a_rarely_changed_property() -> void:
	var mesh: MeshInstance3D = place(MeshInstance3D.new(), "Actor", "shortcut")
	await begin()
	mesh.custom_aabb = AABB(Vector3.ZERO, Vector3.ONE)
	var bytes := WorldStateSubsystem.export_persistent_snapshot()
	mesh.custom_aabb = AABB()
	WorldStateSubsystem.import_persistent_snapshot(bytes)
	check_eq(mesh.custom_aabb, AABB(Vector3.ZERO, Vector3.ONE))


func test_a_return_keeps_a_rarely_changed_property() -> void:
	await _visit(RigidBody2D.new())
	at("Actor").can_sleep = false
	await _visit(RigidBody2D.new())
	check(not at("Actor").can_sleep)


func test_a_respawned_actor_has_every_property_restored() -> void:
	place(RigidBody3D.new())
	await begin()
	await destroy(["Actor"])
	rest_cleanly()
	await frames()
	at("Actor").angular_damp = 1.0
	rest_cleanly()
	check_eq(at("Actor").angular_damp, 0.0)


func test_rolled_values_are_as_saved_in_the_next_run() -> void:
	await _visit(Roller.new())
	var rolled := [at("Actor").loot, at("Actor").cards]
	await _load_in_the_next_run(Roller.new())
	check_eq([at("Actor").loot, at("Actor").cards], rolled)


func test_a_reset_keeps_a_node_that_the_set_up_added_late() -> void:
	var lit := place(LateLighter.new())
	set_recreate(lit, WsrfResetPolicy.RECREATE_NEVER)
	await begin()
	await seconds(0.2)
	var lamps := _lamps()
	rest_cleanly()
	await seconds(0.2)
	check_eq([_lamps(), lamps.size()], [lamps, 1])


func test_a_return_does_not_double_a_node_that_the_set_up_added_late() -> void:
	for visit in 3:
		await _visit(LateLighter.new())
		await seconds(0.2)
		check_eq(_lamps().size(), 1, "visit %d" % visit)


func test_a_reset_restores_a_resource_file_that_only_its_actors_hold() -> void:
	var keepers := ["First", "Second"].map(func(name): return place(Keeper.new(), name))
	await begin()
	keepers[0].quests[0].kills = 2
	rest_cleanly()
	check_eq(at("Second").quests[0].kills, 0)


func test_a_reset_restores_a_path_finder_that_was_edited_or_replaced() -> void:
	var keepers := ["Edited", "Swapped"].map(func(name): return place(Keeper.new(), name))
	await begin()
	var grid: AStarGrid2D = keepers[1].grid
	keepers[0].grid.cell_size = Vector2(8, 8)
	keepers[1].grid = AStarGrid2D.new()
	rest_cleanly()
	check_eq([at("Edited").grid.cell_size, at("Swapped").grid], [Vector2.ONE, grid])


func test_a_connection_to_an_autoload_is_made_again_by_a_return() -> void:
	await _visit(Starter.new())
	at("Actor").listen()
	await _visit(Starter.new())
	_check_it_hears_once()


func test_a_connection_to_an_autoload_is_made_again_by_a_load() -> void:
	await _visit(Starter.new())
	at("Actor").listen()
	await _load_in_the_next_run(Starter.new())
	_check_it_hears_once()


func _visit(actor: Node) -> void:
	level.free()
	await frames()
	level = make_level("hidden")
	place(actor, "Actor", "persistent")
	await begin()
	await frames()


func _load_in_the_next_run(actor: Node) -> void:
	var bytes := WorldStateSubsystem.export_persistent_snapshot()
	var container := WorldStateSubsystem.get_container_id(level)
	level.free()
	level = null
	WorldStateSubsystem.forget_container(container)
	await _visit(actor)
	check_eq(WorldStateSubsystem.import_persistent_snapshot(bytes).warnings, [])


func _lamps() -> Array:
	return at("Actor").find_children("*", "OmniLight3D", false, false)


func _check_it_hears_once() -> void:
	var before: int = at("Actor").heard
	WorldStateSubsystem.level_restored.emit("")
	check_eq(at("Actor").heard, before + 1)
