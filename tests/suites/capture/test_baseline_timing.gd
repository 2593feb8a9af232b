extends "fixtures/actor_test.gd"

const Goblin := preload("fixtures/goblin.gd")
const SlowStarter := preload("fixtures/slow_starter.gd")


func test_ready_and_every_deferred_call_count_but_later_frames_do_not() -> void:
	var actor := place(SlowStarter.new())
	await begin()
	await frames(2)
	check_eq(actor.stage, "processed")
	actor.position.y = 9.0
	rest_cleanly()
	check_eq([actor.stage, actor.position.y], ["deferred", 2.0])


func test_a_move_made_right_after_add_child_counts() -> void:
	await begin()
	var actor := place(Node3D.new())
	actor.position = Vector3.ONE
	await frames()
	actor.position = Vector3.ZERO
	rest_cleanly()
	check_eq(actor.position, Vector3.ONE)


func test_what_the_levels_ready_does_to_an_actor_counts() -> void:
	var goblin := place(Goblin.new())
	level.ready.connect(func(): goblin.health = 77)
	await begin()
	goblin.health = 1
	rest_cleanly()
	check_eq(goblin.health, 77)


func test_a_body_has_not_fallen_yet_whenever_it_was_added() -> void:
	await begin()
	for moment: Signal in [tree.process_frame, tree.physics_frame]:
		await moment
		var body := place(RigidBody3D.new(), moment.get_name())
		await ticks(10)
		rest_cleanly()
		check_eq([body.position, body.linear_velocity], [Vector3.ZERO, Vector3.ZERO], body.name)


func test_a_reset_in_the_first_frame_takes_the_baseline_sooner() -> void:
	var goblin := place(Goblin.new())
	tree.root.add_child(level)
	goblin.health = 5
	check_eq(rest_cleanly().restored, 1)
	await _check_later_change_is_not_the_baseline(goblin)


func test_a_save_in_the_first_frame_takes_the_baseline_sooner() -> void:
	var goblin := place(Goblin.new())
	tree.root.add_child(level)
	goblin.health = 5
	WorldStateSubsystem.export_persistent_snapshot(true)
	await _check_later_change_is_not_the_baseline(goblin)


func test_an_actor_freed_in_its_first_frame_has_a_baseline() -> void:
	var goblin := place(Goblin.new())
	tree.root.add_child(level)
	goblin.health = 5
	goblin.free()
	await frames()
	check_eq(rest_cleanly().respawned, 1)
	check_eq(at("Actor").health, 5)


func test_entering_the_tree_again_takes_no_new_baseline() -> void:
	var goblin := place(Goblin.new())
	await begin()
	goblin.health = 1
	level.remove_child(goblin)
	level.add_child(goblin)
	await frames(2)
	rest_cleanly()
	check_eq(goblin.health, 10)


func test_capture_baseline_replaces_the_baseline_and_outlasts_a_respawn() -> void:
	var goblin := place(Goblin.new())
	await begin()
	goblin.health = 5
	goblin.position = Vector3.ONE
	state_of(goblin).capture_baseline()
	await destroy(["Actor"])
	rest_cleanly()
	await _check_later_change_is_not_the_baseline(at("Actor"))
	check_eq(at("Actor").position, Vector3.ONE)


func test_capture_baseline_takes_in_new_components_and_a_new_parent() -> void:
	var cart := add(level, "Cart")
	var actor := place(Node3D.new())
	await begin()
	var hat := add(actor, "Hat")
	actor.reparent(cart)
	state_of(actor).capture_baseline()
	hat.visible = false
	actor.reparent(level)
	rest_cleanly()
	check_eq([actor.get_parent(), hat.visible], [cart, true])


func _check_later_change_is_not_the_baseline(goblin: Goblin) -> void:
	goblin.health = 1
	await frames(2)
	rest_cleanly()
	check_eq(goblin.health, 5)
