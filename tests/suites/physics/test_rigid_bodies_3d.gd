extends "fixtures/space_test.gd"
## Reading `global_transform` before a reset hides a lost teleport, so no test here does.

const PHYSICS := true


func test_a_moving_body_does_not_snap_back() -> void:
	var ball := await _thrown_ball()
	rest_cleanly()
	await _check_still(ball, 0, 5)


func test_a_body_reset_from_physics_process_does_not_snap_back() -> void:
	var ball := await _thrown_ball()
	await physics_frames()
	var report := rest()
	if report.is_pending():
		await report.completed
	await _check_still(ball, 0, 5)


func test_a_body_reset_while_the_tree_is_paused_does_not_snap_back() -> void:
	var ball := await _thrown_ball()
	tree.paused = true
	rest_cleanly()
	await frames(3)
	tree.paused = false
	await _check_still(ball, 0, 5)


func test_a_body_that_is_a_component_returns_with_its_actor() -> void:
	var holder := place(spawn("Node"))
	var ball := add(holder, "Ball", _weightless(0, 5))
	await begin()
	holder.position = vec(10, 0)
	await ticks(2)
	ball.linear_velocity = vec(3, 0)
	await ticks(10)
	rest_cleanly()
	await _check_still(ball, 0, 5)


func test_an_impulse_that_the_node_has_not_heard_of_yet_is_undone() -> void:
	var ball := place(_weightless(0, 5))
	await begin()
	await ticks(2)
	ball.apply_central_impulse(vec(20, 0))
	rest_cleanly()
	await _check_still(ball, 0, 5)


func test_a_body_that_started_in_motion_is_launched_again() -> void:
	var ball := place(_weightless(0, 5))
	ball.linear_velocity = vec(6, 0)
	await begin()
	ball.linear_velocity = vec(0, -6)
	await ticks(20)
	rest_cleanly()
	await ticks(30)
	check_at(ball, 3, 5, 0.3)


func test_a_body_that_was_frozen_in_play_gets_its_velocity_once_thawed() -> void:
	var ball := place(_weightless(0, 5))
	ball.linear_velocity = vec(6, 0)
	await begin()
	await ticks(10)
	ball.freeze = true
	await ticks(2)
	rest_cleanly()
	await ticks(30)
	check_at(ball, 3, 5, 0.3)


func test_a_body_that_started_frozen_hangs_in_its_place_again() -> void:
	var lamps := []
	for mode in 2:
		var lamp := place(box("RigidBody", mode * 5, 5), "Lamp%d" % mode)
		lamp.freeze_mode = mode
		lamp.freeze = true
		lamps.append(lamp)
	await begin()
	for lamp in lamps:
		lamp.freeze = false
	await ticks(30)
	rest_cleanly()
	await ticks(10)
	for lamp in lamps:
		check_at(lamp, lamp.freeze_mode * 5, 5)
		lamp.freeze = false
	await ticks(2)
	for lamp in lamps:
		check_at(lamp, lamp.freeze_mode * 5, 5)


func test_a_body_that_fell_asleep_falls_again() -> void:
	add_ground()
	var crate := place(box("RigidBody", 0, 3))
	await begin()
	await _let_sleep(crate)
	rest_cleanly()
	check_at(crate, 0, 3)
	await seconds(2.0)
	check_at(crate, 0, 0.5)


func test_a_body_that_was_asleep_sleeps_again() -> void:
	add_ground()
	var crate := place(box("RigidBody", 0, 0.5))
	await begin()
	await _let_sleep(crate)
	state_of(crate).capture_baseline()
	crate.apply_central_impulse(vec(4, 6))
	await ticks(20)
	rest_cleanly()
	await ticks(5)
	check(crate.sleeping, "it sleeps")
	check_at(crate, 0, 0.5)


func test_an_untouched_sleeper_is_not_woken() -> void:
	add_ground()
	var crate := place(box("RigidBody", 0, 0.5))
	await begin()
	await _let_sleep(crate)
	state_of(crate).capture_baseline()
	rest_cleanly()
	await ticks(2)
	check(crate.sleeping, "it sleeps")


func test_a_sleeper_falls_when_its_support_is_teleported_away() -> void:
	add_ground()
	var supports := []
	for stem in ["RigidBody", "StaticBody", "AnimatableBody"]:
		supports.append(place(box(stem, supports.size() * 6, 0.5), stem))
	# Scenery has no need to look for what lies on it.
	supports[1].collision_mask = 0
	supports[2].collision_mask = 0
	await begin()
	var crates := []
	for support in supports:
		var x := crates.size() * 6 + 3
		support.global_position = vec(x, 0.5)
		support.force_update_transform()
		await ticks(3)
		crates.append(add(level, "On" + support.name, box("RigidBody", x, 1.5)))
	for crate in crates:
		await _let_sleep(crate)
		check_near(metres(crate.position).y, 1.5, 0.1, "%s rests on it" % crate.name)
	rest_cleanly()
	await seconds(2.0)
	for crate in crates:
		check_near(metres(crate.position).y, 0.5, 0.1, "%s fell" % crate.name)


func test_a_scattered_stack_stands_again_even_with_a_crate_respawned() -> void:
	add_ground()
	for index in 3:
		place(box("RigidBody", 0, 0.5 + index), "Crate%d" % index)
	await begin()
	for index in 3:
		at("Crate%d" % index).apply_central_impulse(vec(5.0 * (index - 1), 3))
	await ticks(40)
	await destroy(["Crate1"])
	rest_cleanly()
	await seconds(3.0)
	for index in 3:
		check_at(at("Crate%d" % index), 0, 0.5 + index, 0.15)


func _weightless(x: float, y: float) -> Node:
	var ball := box("RigidBody", x, y)
	ball.gravity_scale = 0.0
	return ball


func _thrown_ball() -> Node:
	var ball := place(_weightless(0, 5))
	await begin()
	ball.linear_velocity = vec(6, 2)
	ball.angular_velocity = 3.0 if flat else Vector3(1, 2, 3)
	await ticks(20)
	check(metres(ball.position).x > 1.0, "it has flown")
	return ball


func _let_sleep(body: Node) -> void:
	await seconds(3.0)
	check(body.sleeping, "%s fell asleep" % body.name)


func _check_still(ball: Node, x: float, y: float) -> void:
	for _tick in 5:
		await ticks()
		check_at(ball, x, y, 0.001)
	check_near(ball.rotation, 0.0 if flat else Vector3.ZERO, 0.001, "rotation")
	check_near(metres(ball.linear_velocity), Vector2.ZERO, 0.001, "velocity")
