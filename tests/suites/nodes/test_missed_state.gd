extends "../capture/fixtures/actor_test.gd"
## A warning that the suite does not expect fails it, so each test also shows what does not warn.
## WSRF warns once for each name of an actor that has no scene, so each test has its own.

const EDITOR_BINARY_ONLY := true
const Keeper := preload("fixtures/keeper.gd")
const Roller := preload("fixtures/roller.gd")
const LateLighter := preload("fixtures/late_lighter.gd")
const LogWatch := preload("res://runner/log_watch.gd")


func test_a_reset_warns_once_for_each_scene_and_property() -> void:
	var crates := [1, 2].map(func(n): return place(holding("Body", RigidBody3D.new()), "Box%d" % n))
	await begin()
	var watch := LogWatch.new()
	OS.add_logger(watch)
	for crate in crates:
		crate.get_node("Body").linear_damp = 3.0
		rest()
	OS.remove_logger(watch)
	expect_warning('"Body:linear_damp" has changed but is not captured, so the reset did not')
	expect_warning("extra_properties")
	check_eq(watch.settle([]).size(), 1, "warnings")


func test_a_save_warns() -> void:
	var mesh: MeshInstance3D = place(MeshInstance3D.new(), "Saved", "shortcut")
	await begin()
	mesh.custom_aabb = AABB(Vector3.ZERO, Vector3.ONE)
	expect_warning('"custom_aabb" has changed but is not captured, so the save does not have it')
	WorldStateSubsystem.export_persistent_snapshot()


func test_a_save_warns_of_a_value_that_the_set_up_rolled() -> void:
	state_of(place(Roller.new(), "Rolled", "persistent")).excluded_properties = ["cards"]
	await begin()
	expect_warning('"loot" is rolled at random as the actor is set up')
	WorldStateSubsystem.export_persistent_snapshot()


func test_a_rolled_value_in_extra_properties_is_as_saved_in_the_next_run() -> void:
	var bytes := PackedByteArray()
	var rolled := []
	for run in 2:
		level = make_level("rolls")
		var chest := place(Roller.new(), "Listed", "persistent")
		state_of(chest).extra_properties = ["loot", "cards"]
		await begin()
		if run == 0:
			bytes = WorldStateSubsystem.export_persistent_snapshot()
		else:
			WorldStateSubsystem.import_persistent_snapshot(bytes)
		rolled.append([chest.loot, chest.cards])
		var container := WorldStateSubsystem.get_container_id(level)
		level.free()
		WorldStateSubsystem.forget_container(container)
	check_eq(rolled[1], rolled[0])


func test_a_reset_warns_as_it_frees_a_node_that_the_set_up_added_late() -> void:
	var lit := place(LateLighter.new(), "Lit")
	set_recreate(lit, WsrfResetPolicy.RECREATE_NEVER)
	place(LateLighter.new(), "Dark").has_lamp = false
	await begin()
	await seconds(0.2)
	var lamp := lit.get_child(-1)
	check(lamp is OmniLight3D)
	expect_warning('"Lit": its set-up adds a node after waiting for more than a frame')
	rest()
	await frames()
	check(not is_instance_valid(lamp))


func test_a_departure_warns_of_a_node_that_the_set_up_added_late() -> void:
	place(LateLighter.new(), "Leaving")
	await begin()
	await seconds(0.2)
	expect_warning('"Leaving": its set-up adds a node after waiting for more than a frame')
	level.free()
	await frames()


func test_a_departure_warns() -> void:
	var body: RigidBody2D = place(RigidBody2D.new(), "Left")
	await begin()
	body.can_sleep = false
	expect_warning('"can_sleep" has changed but is not captured, so it is lost as the actor leaves')
	level.free()
	await frames()


func test_what_is_captured_excluded_or_replaced_is_not_missed() -> void:
	var names := ["Extra", "Excluded", "Replaced", "Rebased"]
	var bodies := names.map(func(name): return place(RigidBody3D.new(), name))
	state_of(at("Extra")).extra_properties = ["linear_damp"]
	state_of(at("Excluded")).excluded_properties = ["linear_damp"]
	set_recreate(at("Replaced"), WsrfResetPolicy.RECREATE_IF_CHANGED)
	await begin()
	for body in bodies:
		body.linear_damp = 3.0
	state_of(at("Rebased")).capture_baseline()
	await ticks(5)
	rest_cleanly()
	check_eq(at("Replaced").linear_damp, 0.0)


func test_a_respawned_actor_is_watched() -> void:
	place(RigidBody3D.new(), "Again")
	await begin()
	await destroy(["Again"])
	rest_cleanly()
	await frames()
	at("Again").angular_damp = 1.0
	expect_warning('"angular_damp" has changed')
	rest()


func test_an_edited_resource_file_is_missed() -> void:
	var keeper := place(Keeper.new(), "Giver")
	await begin()
	keeper.quests[0].kills = 2
	expect_warning('holds the shared resource %s, whose "kills" has changed' % Keeper.FILE)
	expect_warning('Add "quests" to owned_resources')
	rest()
	keeper.quests[0].kills = 0


func test_a_resource_file_that_some_actor_owns_is_not_missed() -> void:
	var reader := place(Keeper.new(), "Reader")
	state_of(place(Keeper.new(), "Owner")).owned_resources = ["quests"]
	await begin()
	reader.quests[0].kills = 2
	WorldStateSubsystem.export_persistent_snapshot(true)
	rest_cleanly()
	check_eq(reader.quests[0].kills, 0)


func test_an_object_that_cannot_be_captured_is_missed_but_a_tween_is_not() -> void:
	var keepers := ["Edited", "Swapped"].map(func(name): return place(Keeper.new(), name))
	await begin()
	keepers[0].grid.cell_size = Vector2(8, 8)
	keepers[1].grid = AStarGrid2D.new()
	keepers[1]._ready()
	expect_warning('"Edited": the object in "grid" has a changed "cell_size"')
	expect_warning('"Swapped": the object in "grid" has been replaced')
	rest()
