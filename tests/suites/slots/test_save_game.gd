extends "fixtures/slot_test.gd"
## `save_game()` waits for busy actors, takes the world at one moment, and writes it on a worker.


func test_a_quiet_world_is_taken_in_the_call_and_the_report_completes_later() -> void:
	var path := fresh_path()
	var level := await open()
	await play(level)
	var report := world.save_game(path)
	level.get_node("Gate").health = 1
	check_eq([report.is_pending(), report.error], [true, ERR_BUSY])
	check_eq(str(report), "WSRF save: pending")
	check_eq(await report.completed, report)
	check_eq(str(report), "WSRF save: done")
	check_eq([report.is_pending(), report.error], [false, OK])
	await reload(path)
	check_progress(level)
	check_fight(level)


func test_include_resettable_makes_a_quick_save() -> void:
	var path := fresh_path()
	var level := await open()
	await play(level)
	await save_ok(path, {"include_resettable": true})
	await reload(path)
	check_fight(level)


func test_it_waits_for_a_busy_actor_and_takes_all_actors_after_that() -> void:
	var path := fresh_path()
	var level := await open()
	ride(level.get_node("Gate"))
	var report := world.save_game(path)
	await frames(10)
	check_eq(files(), [])
	level.get_node("Chest").health = 5
	ride(level.get_node("Chest"), 0.6)
	await report.completed
	check_eq(report.warnings, [])
	await reload(path)
	check_eq([level.get_node("Gate").position.y, level.get_node("Chest").position.y], [10.0, 10.0])
	check_eq(level.get_node("Chest").health, 5)


func test_it_does_not_wait_for_an_actor_that_it_does_not_cover() -> void:
	var rat: Node3D = (await open()).get_node("Rat")
	ride(rat, 4.0)
	var settings := {"max_wait": 10.0, "include_resettable": false}
	var report := world.save_game(fresh_path(), options(settings))
	# The worker writes in real time, in which many frames may pass.
	rat.process_mode = Node.PROCESS_MODE_DISABLED
	await ended(report)
	check_eq([report.error, report.warnings, rat.position.y], [OK, [], 0.0])


func test_a_wait_that_runs_out_finishes_the_actions_even_while_time_stands_still() -> void:
	var gate: Node3D = (await open()).get_node("Gate")
	for time_scale in [1.0, 0.001, 0.0]:
		gate.position.y = 0.0
		ride(gate, 4.0)
		Engine.time_scale = time_scale
		await save_ok(fresh_path(), {"max_wait": 0.1})
		check_eq(gate.position.y, 10.0, "at the time scale %s" % time_scale)
	Engine.time_scale = 1.0


func test_warnings_of_a_report_that_nobody_keeps_reach_the_log() -> void:
	var path := fresh_path()
	ride((await open()).get_node("Gate"), 60.0)
	expect_warning("Gate")
	world.save_game(path, options({"max_wait": 0.0}))
	await world.save_game(path, options({"max_wait": 0.0})).completed


func test_save_to_file_names_the_actors_whose_actions_are_lost() -> void:
	ride((await open()).get_node("Gate"), 60.0)
	expect_warning("Gate")
	check_eq(world.save_to_file(fresh_path()), OK)


func test_saves_to_one_path_land_in_order_whatever_they_wait_for() -> void:
	var path := fresh_path()
	ride((await open()).get_node("Rat"), 4.0)
	var order := []
	var report: WsrfSaveReport
	for number in 6:
		var settings := {"info": {"number": number}, "include_resettable": number % 2 == 0}
		report = world.save_game(
			path.replace("/slot", "/./slot") if number == 4 else path, options(settings)
		)
		report.completed.connect(func(_report): order.append(number))
	await report.completed
	check_eq(order, range(6))
	check_eq(world.read_save_info(path).info, {"number": 5})
	check_eq(world.read_save_info(path + ".bak").info, {"number": 4})


func test_save_to_file_and_delete_save_come_after_an_earlier_save_game() -> void:
	var path := fresh_path()
	ride((await open()).get_node("Rat"), 4.0)
	var slow := options({"info": {"first": true}, "include_resettable": true})
	var report := world.save_game(path, slow)
	check_eq(world.save_to_file(path), OK)
	await ended(report)
	check_eq(world.read_save_info(path).info, {})
	report = world.save_game(path, slow)
	check_eq(world.delete_save(path), OK)
	await ended(report)
	check_eq(files(), [])


func test_a_waiting_save_never_holds_the_game_that_is_loaded_after_it() -> void:
	var path := fresh_path()
	var level := await open()
	await play(level)
	ride(level.get_node("Rat"), 4.0)
	var report := world.save_game(path, options({"include_resettable": true}))
	world.clear_session()
	await report.completed
	await reload(path)
	check_progress(level)


func test_a_save_from_within_a_reset_holds_the_world_after_it() -> void:
	var path := fresh_path()
	var level := await open()
	await play(level)
	var reports := []
	var save := func(_request):
		reports.append(world.save_game(path, options({"include_resettable": true, "max_wait": 0})))
	world.world_reset_started.connect(save, CONNECT_ONE_SHOT)
	rest()
	check_eq((await ended(reports[0])).error, OK)
	await reload(path)
	check_progress(level)
	check_no_fight(level)


func test_the_scene_is_the_one_that_the_game_was_in_or_was_changing_to() -> void:
	var path := fresh_path()
	ride((await change_scene("dungeon")).get_node("Gate"), 4.0)
	var before := world.save_game(path + "1")
	tree.change_scene_to_file(scene_path("town"))
	await ended(world.save_game(path + "2"))
	await ended(before)
	check_eq(world.read_save_info(path + "1").scene, scene_path("dungeon"))
	check_eq(world.read_save_info(path + "2").scene, scene_path("town"))


func test_quitting_finishes_the_saves_under_way_before_the_level_leaves() -> void:
	var path := fresh_path()
	var child := run_child("res://suites/slots/fixtures/slot_run.gd", ["save_and_quit", path])
	var level := await open()
	for number in ["1", "2"]:
		await reload(path + number)
		check_eq(level.get_node("Gate").health, 7, child.output)
	check_eq(level.get_node("Gate").position.y, 10.0, "the action that the second waited for")


func test_a_file_that_cannot_be_written_is_an_error_in_the_report() -> void:
	var path := fresh_path()
	await save_ok(path)
	expect_error("inner.save")
	check_eq((await ended(world.save_game(path + "/inner.save"))).error, ERR_FILE_CANT_WRITE)
	var newer := from_a_newer_game(FileAccess.get_file_as_bytes(path))
	write_file(path, newer)
	expect_error("newer")
	check_eq((await ended(world.save_game(path))).error, ERR_FILE_UNRECOGNIZED)
	check_eq(FileAccess.get_file_as_bytes(path), newer)


func test_bad_arguments_are_refused_at_once() -> void:
	var path := fresh_path()
	var ring := []
	ring.append(ring)
	var refused := {
		"max_wait": options({"max_wait": -1.0}),
		"NaN": options({"max_wait": NAN}),
		"info[bag][1] is of the type Object": options({"info": {"bag": [0, RefCounted.new()]}}),
		"Callable": options({"info": {"call": files}}),
		"nested": options({"info": {"ring": ring}}),
		"1 MiB": options({"info": {"text": "x".repeat(1 << 20)}}),
		"Pass a WsrfSaveOptions": true,
	}
	for cause: String in refused:
		expect_error(cause)
		var report := world.save_game(path, refused[cause])
		check_eq([report.is_pending(), report.error], [false, ERR_INVALID_PARAMETER], cause)
	ring.clear()
	expect_error("user://")
	check_eq(world.save_game("res://slot.save").error, ERR_FILE_BAD_PATH)
	check_eq(files(), [])
