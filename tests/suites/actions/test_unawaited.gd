extends "fixtures/action_test.gd"
## What an actor has under way without awaiting it: a death's animation, a deferred call, a loop.

const DEATHS: Array[String] = ["die_unawaited", "die_by_connection"]


func test_an_actor_that_is_dying_by_its_animation_stays_dead_on_a_return() -> void:
	for preset: String in ["enemy", "boss_until_defeated"]:
		await _start_dying(preset)
		await leave_and_return()
		await frames()
		check_eq(DEATHS.map(actor), [null, null], preset)
		level.free()


func test_a_rest_does_not_undo_such_a_death_of_a_boss() -> void:
	await _start_dying("boss_until_defeated")
	rest()
	await frames()
	check_eq(DEATHS.map(actor), [null, null])


func test_save_game_waits_for_a_dying_boss() -> void:
	await _start_dying("boss_until_defeated")
	var path := "user://dying_boss.save"
	var report := WorldStateSubsystem.save_game(path)
	await report.completed
	check_eq([report.error, report.warnings], [OK, []])
	WorldStateSubsystem.clear_session()
	await frames()
	check(null not in DEATHS.map(actor), "a new game has them")
	WorldStateSubsystem.load_from_file(path)
	await frames()
	check_eq(DEATHS.map(actor), [null, null])


func test_another_animation_of_a_boss_is_not_played_to_its_end() -> void:
	await open_one("boss_until_defeated")
	var ended := []
	actor("One/Player").animation_finished.connect(ended.append)
	actor("One/Player").play("swing")
	await frames(5)
	await leave_and_return()
	check(actor() != null and ended.is_empty())


func test_what_an_action_defers_is_kept_through_a_change_of_scene() -> void:
	await open_one("persistent")
	actor().hide_deferred()
	await frames(5)
	tree.current_scene = level
	tree.change_scene_to_node(Node.new())
	await frames(2)
	level = await enter(build())
	check_eq([actor("One/Look").visible, actor().steps, actor().position.x], [false, 7, 100.0])


func test_a_relative_loop_does_not_drift_with_each_visit() -> void:
	await open_one("persistent", "relative_ferry")
	for visit in 2:
		await physics_frames(20)
		await leave_and_return()
		var places := []
		for step in 65:
			await physics_frames(1)
			places.append(actor().position.x)
		check_near([places.min(), places.max()], [0.0, 100.0], 4.0, "visit %d" % visit)


func _start_dying(preset: String) -> void:
	_level_key += preset
	await open({DEATHS[0]: {"preset": preset}, DEATHS[1]: {"preset": preset}})
	for death in DEATHS:
		actor(death).call(death)
	await frames(5)


func test_what_an_action_defers_is_in_a_save_that_finishes_it() -> void:
	await open_one()
	actor().hide_deferred()
	var options := WsrfSaveOptions.new()
	options.max_wait = 0.0
	var path := "user://deferred.save"
	check_eq((await WorldStateSubsystem.save_game(path, options).wait()).error, OK)
	actor("One/Look").show()
	actor().steps = 0
	await WorldStateSubsystem.load_from_file(path).wait()
	check_eq([actor("One/Look").visible, actor().steps], [false, 7])
