extends "fixtures/world_test.gd"
## A room that code loads, frees and loads again.


func test_records_outlive_their_level() -> void:
	var level := await open()
	var ids := world.get_actor_ids()
	check_eq(ids.size(), 8)
	await close(level)
	check_eq(world.get_actor_ids("Dungeon"), ids)
	for id in ids:
		check_presence(id, WsrfSubsystem.PRESENCE_STREAMED_OUT)
		check_eq(world.find_loaded_actor(id), null)
		check(not info(id).destroyed and not info(id).consumed, "leaving kills nothing")


func test_level_returns_with_the_same_ids() -> void:
	var level := await open()
	var ids := world.get_actor_ids()
	var container := world.get_container_id(level)
	var rat := id_at(level, "Rat")
	level = await reopen(level)
	check_eq(world.get_actor_ids(), ids)
	check_eq(world.get_container_id(level), container)
	check_eq(world.find_loaded_actor(rat), level.get_node("Rat"))


func test_actors_of_every_mode_return_as_they_left() -> void:
	var level := await open()
	var paths := ["Rat", "Gate", "Chest", "Crate/Gem", "Shelf/Vase"]
	for path in paths:
		change(level.get_node(path))
	for trip in 3:
		level = await reopen(level)
		for path in paths:
			check_changed(level.get_node(path), "%s after trip %d" % [path, trip])
		check_eq(level.get_node("Bat").health, 30, "an untouched actor keeps its override")


func test_level_that_is_freed_at_once_keeps_its_state() -> void:
	var level := await open()
	change(level.get_node("Rat"))
	level.free()
	level = await open()
	check_changed(level.get_node("Rat"))


func test_level_that_leaves_in_its_first_frame_takes_its_baselines_from_the_next() -> void:
	var level := build("dungeon")
	tree.root.add_child(level)
	level.get_node("Rat").position.x = 40
	level.free()
	level = await open()
	level.get_node("Rat").position.x = 0
	rest()
	check_authored(level.get_node("Rat"), 1)


func test_level_that_leaves_again_before_its_state_is_applied_loses_nothing() -> void:
	var level := await open()
	change(level.get_node("Rat"))
	level.get_node("Bat").queue_free()
	await close(level)
	level = build("dungeon")
	tree.root.add_child(level)
	level.free()
	level = await open()
	check_changed(level.get_node("Rat"))
	check(not level.has_node("Bat"))


func test_state_is_back_before_the_first_tick() -> void:
	await _check_first_tick(tree.process_frame)


func test_state_is_back_before_the_first_tick_of_a_level_added_in_a_physics_frame() -> void:
	await _check_first_tick(tree.physics_frame)


func test_state_is_back_before_the_first_tick_of_a_level_added_by_a_deferred_call() -> void:
	await _check_first_tick(tree.process_frame, true)


func test_level_returns_while_the_tree_is_paused() -> void:
	var level := await open()
	change(level.get_node("Rat"))
	tree.paused = true
	level = await reopen(level)
	check_changed(level.get_node("Rat"))


func test_destroyed_actor_stays_out_until_a_reset() -> void:
	var level := await open()
	var rat := id_at(level, "Rat")
	await close(level.get_node("Rat"))
	for trip in 2:
		await close(level)
		check_presence(rat, WsrfSubsystem.PRESENCE_STREAMED_OUT)
		check(info(rat).destroyed, "destroyed is kept while away")
		level = await open()
		check(not level.has_node("Rat"), "out after trip %d" % trip)
		check_presence(rat, WsrfSubsystem.PRESENCE_DESTROYED)
	check_counts(rest(), {"restored": 3, "respawned": 1})
	check_authored(level.get_node_or_null("Rat"), 1)


func test_actor_queued_in_the_frame_its_level_leaves_is_destroyed() -> void:
	var level := await open()
	level.queue_free()
	level.get_node("Rat").queue_free()
	await frames()
	level = await open()
	check(not level.has_node("Rat"))
	check(level.has_node("Bat"))


func test_destroyed_component_is_taken_out_again() -> void:
	var level := await open()
	await close(level.get_node("Rat/Part"))
	level = await reopen(level)
	check(level.has_node("Rat") and not level.has_node("Rat/Part"))
	check_counts(rest(), {"restored": 3, "respawned": 1})
	check_authored(level.get_node("Rat"), 1)


func test_actor_freed_with_a_plain_ancestor_returns_with_it_in_the_state_it_had() -> void:
	var level := await open()
	change(level.get_node("Shelf/Vase"))
	await close(level.get_node("Shelf"))
	level = await reopen(level)
	check_changed(level.get_node_or_null("Shelf/Vase"))


func test_actor_freed_with_another_waits_for_it_across_a_trip() -> void:
	var level := await open()
	change(level.get_node("Crate/Gem"))
	await close(level.get_node("Crate"))
	level = await reopen(level)
	check(not level.has_node("Crate"))
	rest()
	check_changed(level.get_node_or_null("Crate/Gem"))


func test_returning_does_not_replace_the_baseline() -> void:
	var level := await open()
	change(level.get_node("Rat"))
	level = await reopen(level)
	check_counts(rest(), {"restored": 4})
	check_authored(level.get_node("Rat"), 1)


func test_captured_baseline_survives_a_trip() -> void:
	var level := await open()
	change(level.get_node("Rat"))
	state_of(level.get_node("Rat")).capture_baseline()
	level.get_node("Rat").health = 1
	level = await reopen(level)
	rest()
	check_changed(level.get_node("Rat"))


func test_parent_order_groups_and_metadata_return() -> void:
	var level := await open()
	level.get_node("Rat").reparent(level.get_node("Shelf"))
	level.move_child(level.get_node("Bat"), -1)
	level.get_node("Gate").add_to_group("opened")
	level.get_node("Gate").set_meta("by", "thief")
	level = await reopen(level)
	check(level.has_node("Shelf/Rat") and not level.has_node("Rat"), "parent")
	check_eq(level.get_child(-1).name, "Bat", "order")
	check(level.get_node("Gate").is_in_group("opened"), "group")
	check_eq(level.get_node("Gate").get_meta("by", ""), "thief")


func test_node_reference_points_into_the_new_copy() -> void:
	var level := await open()
	level.get_node("Rat").friend = level.get_node("Bat/Part")
	level = await reopen(level)
	check_eq(level.get_node("Rat").friend, level.get_node("Bat/Part"))


func test_private_resource_is_written_into_the_new_copy() -> void:
	var level := await open()
	level.get_node("Rat").tint.set_color(0, Color.RED)
	await close(level)
	level = build("dungeon")
	var own: Gradient = level.get_node("Rat").tint
	await enter(level)
	check_eq(level.get_node("Rat").tint, own)
	check_eq(own.get_color(0), Color.RED)


func test_trip_reports_presence_and_fires_no_reset_signal() -> void:
	var level := await open()
	var rat := id_at(level, "Rat")
	var presences := []
	world.actor_presence_changed.connect(
		func(id, presence):
			if id == rat:
				presences.append(presence)
	)
	var heard := listen([world.world_reset_started, world.actor_reset_started])
	change(level.get_node("Rat"))
	level = await reopen(level)
	check_eq(presences, [WsrfSubsystem.PRESENCE_STREAMED_OUT, WsrfSubsystem.PRESENCE_LOADED])
	check_eq(heard, [])


func test_root_of_a_level_only_ever_streams_out() -> void:
	var level := _level_that_is_an_actor()
	await enter(level)
	var id := id_of(level)
	level.position.y = 5
	await close(level)
	check_presence(id, WsrfSubsystem.PRESENCE_STREAMED_OUT)
	check(not info(id).destroyed)
	level = await enter(_level_that_is_an_actor())
	check_eq(id_of(level), id)
	check_eq(level.position.y, 5)


func _level_that_is_an_actor() -> Node3D:
	var level := make_level("airship")
	level.add_child(WsrfStateNode.new(), true)
	return level


func _check_first_tick(moment: Signal, deferred := false) -> void:
	var old := await open()
	change(old.get_node("Rat"))
	await close(old.get_node("Bat"))
	await close(old)
	var level := build("dungeon")
	var probe := FirstTick.new()
	probe.look = func(): return [level.get_node("Rat").health, level.has_node("Bat")]
	level.add_child(probe)
	await moment
	if deferred:
		tree.root.add_child.call_deferred(level)
	else:
		tree.root.add_child(level)
	await physics_frames(3)
	check_eq(probe.seen.get("process"), [7, false], "first process frame")
	check_eq(probe.seen.get("physics"), [7, false], "first physics frame")
