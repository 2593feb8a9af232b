extends "../streaming/fixtures/world_test.gd"
## The budget is so small that each frame does one piece of work, whatever the machine.

const Runner := preload("fixtures/runner.gd")
const PHYSICS := true
const TINY := 0.000001


func test_report_is_pending_and_its_progress_grows_to_1() -> void:
	_wreck(await open())
	var report := _rest(TINY)
	var seen: Array[float] = []
	while report.is_pending():
		seen.append(report.progress)
		check_eq(world.save_to_file("user://never.save"), ERR_BUSY)
		await frames()
	expect_error("under way")
	var in_order := seen.duplicate()
	in_order.sort()
	check(seen.size() > 7 and seen == in_order and seen[-1] < 1.0 and seen[-1] > 0.5, str(seen))
	check_eq([report.progress, report.was_queued], [1.0, false])


func test_signals_and_the_end_are_the_same_as_without_a_budget() -> void:
	var level := await open()
	var results := []
	for budget in [0.0, TINY]:
		_wreck(level)
		await frames()
		var heard := []
		var note := func(...args): heard.append(args.filter(func(it): return it is not Object))
		var signals := [
			world.reset_phase_started,
			world.reset_phase_completed,
			world.actor_reset_started,
			world.actor_respawned,
			world.actor_reset_completed
		]
		signals.map(func(emitted): return emitted.connect(note))
		var report := await _completed(_rest(budget))
		signals.map(func(emitted): emitted.disconnect(note))
		var names := level.get_children().map(func(child): return str(child.name))
		results.append([heard, names, COUNTS.map(report.get)])
		check_authored(level.get_node("Rat"), 1)
		check_authored(level.get_node("Crate"), 6)
		check_eq(level.get_node("Crate").process_mode, Node.PROCESS_MODE_INHERIT)
	check_eq(results[1], results[0])


func test_no_actor_runs_while_it_is_half_restored() -> void:
	var level := make_level()
	for index in 4:
		make_actor(level, "Runner%d" % index, Runner.new())
	await enter(level)
	level.get_node("Runner0").free()
	level.get_node("Runner1").process_mode = Node.PROCESS_MODE_ALWAYS
	for index in range(1, 4):
		level.get_node("Runner%d" % index).hurt(5)
	await _completed(_rest(TINY))
	check_eq(Runner.half_restored_frames, 0)
	for index in 4:
		var runner := level.get_node("Runner%d" % index)
		check_eq([runner.health, runner.process_mode], [100, Node.PROCESS_MODE_INHERIT])


func test_body_waits_in_its_place_and_then_has_its_velocity() -> void:
	for is_2d in [true, false]:
		var level := make_level()
		var body: Node = RigidBody2D.new() if is_2d else RigidBody3D.new()
		var shape: Node = CollisionShape2D.new() if is_2d else CollisionShape3D.new()
		shape.shape = CircleShape2D.new() if is_2d else SphereShape3D.new()
		body.add_child(shape)
		body.linear_velocity.x = 3.0
		make_actor(level, "Ball", body)
		for index in 6:
			make_actor(level, "Runner%d" % index, Runner.new())
		await enter(level)
		await physics_frames(20)
		var seen := []
		state_of(body).reset_completed.connect(
			func(_request): seen.append_array([body.position.length(), body.linear_velocity.x])
		)
		await _completed(_rest(TINY))
		check_near(seen[0], 0.0)
		check_near(seen[1], 3.0)
		await physics_frames(5)
		check(body.position.x > 0.1, "it moves again")
		await close(level)


func test_level_may_leave_and_return_in_any_frame() -> void:
	var level := await open()
	for way in [_swap, _keep_off_the_tree]:
		for frame in range(0, 26, 2):
			_wreck(level)
			var report := _rest(TINY)
			await frames(frame)
			level = await way.call(level)
			await _completed(report)
			await frames()
			var what := "%s in frame %d" % [way.get_method(), frame]
			check_authored(level.get_node_or_null("Rat"), 1, what)
			check_authored(level.get_node_or_null("Crate"), 6, what)
			check(level.has_node("Crate/Gem") and level.get_node("Crate").can_process(), what)


func test_other_level_gets_its_state_while_a_reset_is_under_way() -> void:
	var other := await open("dungeon", "other")
	change(other.get_node("Gate"))
	await close(other)
	_wreck(await open())
	var report := _rest(TINY)
	other = await open("dungeon", "other")
	check(report.is_pending())
	check_changed(other.get_node("Gate"))
	await _completed(report)


func test_later_operation_waits_for_its_turn() -> void:
	_wreck(await open())
	var first := _rest(TINY)
	var second := rest()
	check(second.is_pending())
	await second.completed
	check(first.was_successful() and second.was_queued)


func test_continue_game_takes_a_budget() -> void:
	var level := await change_scene("dungeon")
	change(level.get_node("Gate"))
	var annex := make_level()
	var door := make_actor(annex, "Door", Node3D.new(), "persistent")
	for index in 4:
		make_actor(annex, "Runner%d" % index, Runner.new())
	await enter(annex)
	check_eq(world.save_to_file("user://budget.save"), OK)
	var lengths := []
	for budget in [0.0, TINY]:
		door.position.x = 4
		var start := Engine.get_process_frames()
		check(
			(await _completed(world.continue_game("user://budget.save", budget))).was_successful()
		)
		lengths.append(Engine.get_process_frames() - start)
		check_changed(tree.current_scene.get_node("Gate"))
		check_eq(door.position.x, 0.0)
	check(lengths[1] > lengths[0] + 5, str(lengths))


func test_budget_that_is_negative_or_not_a_number_is_refused() -> void:
	expect_error("frame_budget_ms")
	for budget in [-1.0, NAN]:
		check_has(_rest(budget).errors, "frame_budget_ms")
	check(_rest(INF).was_executed)


func _rest(budget: float) -> WsrfResetReport:
	var request := WsrfResetRequest.new()
	request.reason = WsrfTags.REST
	request.frame_budget_ms = budget
	return world.request_reset(request)


func _completed(report: WsrfResetReport) -> WsrfResetReport:
	if report.is_pending():
		await report.completed
		await frames()
	return report


func _wreck(level: Node) -> void:
	change(level.get_node("Rat"))
	level.move_child(level.get_node("Bat"), -1)
	level.get_node("Crate").free()


func _swap(level: Node) -> Node:
	level.queue_free()
	return await open()


func _keep_off_the_tree(level: Node) -> Node:
	tree.root.remove_child(level)
	await frames()
	return await enter(level)
