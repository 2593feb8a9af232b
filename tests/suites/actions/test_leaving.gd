extends "fixtures/action_test.gd"
## A level that leaves in the middle of an action.


func test_an_actor_returns_as_its_action_would_have_left_it() -> void:
	await open_all("persistent")
	await start_all()
	await leave_and_return()
	for action: String in ACTIONS:
		check_progress(action, false, 1)
	check_eq(actor("slide").position.x, 100.0)
	check_near(actor("swing/Look").rotation, 1.0)
	check_near(actor("swing_backwards/Look").rotation, 0.0)
	check_eq(actor("blink/Look").frame, 1)


func test_each_way_of_leaving_finishes_actions() -> void:
	var ways := {
		"free": func(): level.free(),
		"remove_child": func(): tree.root.remove_child(level),
		"change of scene": _change_scene,
	}
	for way: String in ways:
		_level_key += "-again"
		await open_one()
		actor().flash()
		ways[way].call()
		await frames(2)
		if is_instance_valid(level):
			level.free()
		level = await enter(build())
		check_eq(actor("One/Look").modulate, Color.WHITE, way)
		level.free()


func test_a_platform_that_is_synced_to_physics_arrives() -> void:
	for body: String in ["AnimatableBody2D", "AnimatableBody3D"]:
		var visit := func():
			level = make_level(_level_key + body)
			make_actor(level, "One", ClassDB.instantiate(body), "persistent")
			await enter(level)
		await visit.call()
		actor().create_tween().tween_property(actor(), "position:y", 10.0, 1.0)
		await frames(10)
		level.free()
		await visit.call()
		await physics_frames(3)
		check_eq([actor().position.y, actor().sync_to_physics], [10.0, true], body)
		level.free()


func test_a_chain_of_actions_is_finished_whole() -> void:
	await open_one()
	actor().combo()
	await leave_and_return()
	check_progress("One", false, 3)


func test_actions_end_in_the_order_of_play() -> void:
	await open_one()
	actor().create_tween().tween_property(actor(), "position:x", 1.0, 2.0)
	actor().create_tween().tween_property(actor(), "position:x", 2.0, 0.5)
	await leave_and_return()
	check_eq(actor().position.x, 1.0)


func test_an_action_may_start_one_on_another_actor() -> void:
	await open({"Door": {}, "Lever": {}})
	actor("Lever").create_tween().tween_callback(actor("Door").slide).set_delay(1.0)
	await leave_and_return()
	check_progress("Door", false, 1)


func test_the_whole_level_is_still_in_the_tree_as_an_action_ends() -> void:
	await open({"First": {}, "Last": {}})
	var late := PERFORMER.instantiate()
	level.add_child(late)
	await frames()
	var seen := []
	var nodes := [actor("First"), actor("Last"), late]
	var look := func(): seen.assign(nodes.map(func(node): return node.is_inside_tree()))
	actor("First").create_tween().tween_callback(look).set_delay(1.0)
	await leave_and_return()
	check_eq(seen, [true, true, true])


func test_a_pickup_or_a_death_ends_with_the_right_record() -> void:
	var cast := {"Key": "unique_pickup", "Enemy": "enemy", "Boss": "boss_until_defeated"}
	for name: String in cast:
		cast[name] = {"preset": cast[name]}
	await open(cast)
	var ids := cast.keys().map(func(name): return id_of(actor(name)))
	actor("Key").vanish()
	actor("Enemy").die()
	actor("Boss").die_by_method_key()
	await frames(10)
	await leave_and_return()
	await frames()
	check_eq(cast.keys().map(actor), [null, null, null])
	var is_consumed := func(id): return WorldStateSubsystem.get_record_info(id).consumed
	check_eq(ids.map(is_consumed), [true, false, true])
	check_eq(rest().respawned, 1)


func test_an_action_may_free_its_actor_at_once() -> void:
	await open_one("unique_pickup")
	var id := id_of(actor())
	actor().create_tween().tween_callback(Callable(actor(), "free")).set_delay(1.0)
	allow_error("Parent node is busy")
	await leave_and_return()
	check(actor() == null and WorldStateSubsystem.get_record_info(id).consumed)


func test_an_action_may_free_another_child_of_the_root_at_once() -> void:
	await open_one("persistent")
	var walls := [Node3D.new(), Node3D.new()]
	walls.map(level.add_child)
	actor().create_tween().tween_callback(Callable(walls[0], "free")).set_delay(1.0)
	allow_error("Parent node is busy")
	await frames()
	tree.root.remove_child(level)
	await frames()
	check_eq([level.get_children().has(walls[1]), is_instance_valid(walls[0])], [true, false])
	check_eq(walls[1].get_child_count(true), 0, "nothing is left in the other")
	tree.root.add_child(level)


func test_an_actor_that_is_only_moved_goes_on_with_its_action() -> void:
	await open({"Hand": {}, "One": {}})
	var carried := actor()
	carried.slide()
	carried.reparent(actor("Hand"))
	await frames(10)
	check(carried.is_acting and carried.position.x < 50.0, "it is still on its way")


func test_an_actor_that_was_moved_under_the_root_still_finishes_as_the_level_leaves() -> void:
	await open({"Hand": {}, "One": {}})
	var carried := actor()
	carried.reparent(actor("Hand"))
	await frames(2)
	carried.reparent(level)
	await frames(2)
	carried.slide()
	await leave_and_return()
	check_progress("One", false, 1)


func test_a_reset_that_a_finishing_action_asks_for_waits_for_the_level_to_leave() -> void:
	await open_one()
	var reports := []
	actor().steps = 5
	actor().create_tween().tween_callback(func(): reports.append(rest())).set_delay(1.0)
	await leave_and_return()
	await frames()
	check(reports[0].was_queued and reports[0].was_successful(), str(reports))
	check_eq(actor().steps, 0)


func test_quitting_finishes_no_action() -> void:
	var result := run_child("res://suites/actions/fixtures/quit_run.gd")
	check_has(result.output, "quitting")
	check(not "action ended" in result.output, result.output)


func _change_scene() -> void:
	tree.current_scene = level
	tree.change_scene_to_node(Node.new())
