extends "fixtures/actor_test.gd"

const SHIFT := Vector3(100, 0, -50)


func test_moving_a_level_takes_its_baselines_along() -> void:
	var actor := place(Node3D.new())
	actor.position = Vector3.UP
	await begin()
	level.position = SHIFT
	actor.position = Vector3.ZERO
	rest_cleanly()
	check_near(actor.global_position, SHIFT + Vector3.UP)


func test_with_no_ids_only_outermost_actors_are_shifted() -> void:
	var outer := place(holding("Part"), "Outer")
	var inner := make_actor(outer, "Inner")
	var other := place(Node3D.new(), "Other")
	await begin()
	WorldStateSubsystem.shift_baselines(SHIFT)
	rest_cleanly()
	for node in [outer, inner, other, at("Outer/Part")]:
		check_near(node.global_position, SHIFT, 0.001, node.name)


func test_with_ids_only_those_are_shifted() -> void:
	var chosen := place(Node3D.new(), "Chosen")
	var other := place(Node3D.new(), "Other")
	await begin()
	WorldStateSubsystem.shift_baselines(SHIFT, [id_of(chosen)])
	rest_cleanly()
	check_near([chosen.position, other.position], [SHIFT, Vector3.ZERO])


func test_shifts_add_up_and_move_nothing_until_a_reset() -> void:
	var actor := place(Node3D.new())
	await begin()
	WorldStateSubsystem.shift_baselines(SHIFT)
	WorldStateSubsystem.shift_baselines(SHIFT)
	check_eq(actor.position, Vector3.ZERO)
	rest_cleanly()
	check_near(actor.position, SHIFT * 2)


func test_each_kind_of_offset_shifts_its_own_kind_of_actor() -> void:
	var solid := place(Node3D.new(), "Solid")
	var flat := place(Node2D.new(), "Flat")
	place(Node.new(), "Bodiless")
	await begin()
	WorldStateSubsystem.shift_baselines(Vector2(8, 9))
	rest_cleanly()
	check_near([solid.position, flat.position], [Vector3.ZERO, Vector2(8, 9)])
	WorldStateSubsystem.shift_baselines(SHIFT)
	rest_cleanly()
	check_near([solid.position, flat.position], [SHIFT, Vector2(8, 9)])


func test_a_destroyed_actor_respawns_at_its_shifted_place() -> void:
	place(Node3D.new())
	await begin()
	await destroy(["Actor"])
	WorldStateSubsystem.shift_baselines(SHIFT)
	var entered_at := []
	level.child_entered_tree.connect(func(node): entered_at.append(node.position))
	rest_cleanly()
	check_near(entered_at, [SHIFT])
	check_near(at("Actor").position, SHIFT)


func test_an_actor_moved_along_with_its_baseline_has_not_changed() -> void:
	var actor := place(Node3D.new(), "Actor", "enemy")
	await begin()
	actor.position += SHIFT
	WorldStateSubsystem.shift_baselines(SHIFT)
	check_eq(rest_cleanly().respawned, 0)


func test_an_offset_that_is_no_vector_is_an_error_and_shifts_nothing() -> void:
	var actor := place(Node3D.new())
	await begin()
	expect_error("Vector3")
	WorldStateSubsystem.shift_baselines("north")
	rest_cleanly()
	check_eq(actor.position, Vector3.ZERO)
