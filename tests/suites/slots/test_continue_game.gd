extends "fixtures/slot_test.gd"
## `continue_game()` forgets the last game, loads, and changes to the saved scene.


func test_it_completes_when_the_saved_scene_has_its_state() -> void:
	var path := await _saved()
	await change_scene("town")
	world.clear_session()
	var imports := listen([world.snapshot_imported])
	var report := world.continue_game(path)
	check(report.is_pending())
	check_eq(await report.completed, report)
	check(report.was_successful(), str(report))
	check_eq(tree.current_scene.scene_file_path, scene_path("dungeon"))
	check_progress(tree.current_scene)
	check_fight(tree.current_scene)
	check_eq(imports.size(), 1, "imports")
	check_eq([report.respawned, report.removed], [1, 2], str(report))


func test_what_the_saved_scene_cannot_take_is_in_the_report() -> void:
	var path := await _saved()
	var body := SaveFile.parse(FileAccess.get_file_as_bytes(path))
	for address: Dictionary in body.addresses:
		address.property = address.property.replace("health", "stamina")
	write_file(path, _naming(SaveFile.write(body), scene_path("dungeon")))
	check_has((await ended(world.continue_game(path))).warnings, "stamina")


func test_a_quick_save_of_the_current_scene_comes_back_whole() -> void:
	var path := await _saved({"include_resettable": true})
	rest()
	await ended(world.continue_game(path))
	check_progress(tree.current_scene)
	check_fight(tree.current_scene)


func test_the_last_game_is_forgotten_in_levels_that_are_away() -> void:
	var path := fresh_path()
	await change_scene("town")
	await save_ok(path)
	await play(await change_scene("dungeon"))
	await ended(world.continue_game(path))
	check_eq(tree.current_scene.scene_file_path, scene_path("town"))
	var level := await change_scene("dungeon")
	check_no_progress(level)
	check_no_fight(level)


func test_another_process_continues_and_its_play_time_goes_on() -> void:
	await seconds(2.0)
	check_slot_child(["continue", await _saved()])


func test_it_finds_a_save_that_was_asked_for_just_before() -> void:
	var path := fresh_path()
	await play(await change_scene("dungeon"))
	world.save_game(path)
	await ended(world.continue_game(path))
	check_progress(tree.current_scene)


func test_a_save_that_is_asked_for_just_after_holds_the_loaded_game() -> void:
	var path := await _saved()
	await change_scene("town")
	world.clear_session()
	world.continue_game(path)
	expect_error("under way")
	check_eq(world.save_to_file(path), ERR_BUSY)
	await save_ok(path)
	await ended(world.continue_game(path))
	check_progress(tree.current_scene)


func test_the_last_of_two_calls_wins_and_both_complete() -> void:
	var path := await _saved()
	await change_scene("town")
	await save_ok(path + "2")
	var first := world.continue_game(path + "2")
	await ended(world.continue_game(path))
	check(first.was_successful(), str(first))
	check_progress(tree.current_scene)


func test_a_title_screen_may_call_it_as_it_gets_ready() -> void:
	var path := await _saved()
	var reports := []
	var title := Node.new()
	title.ready.connect(func(): reports.append(world.continue_game(path)))
	tree.change_scene_to_node(title)
	await title.ready
	await ended(reports[0])
	check_progress(tree.current_scene)


func test_a_refusal_leaves_the_running_game_as_it_was() -> void:
	var path := await _saved({"include_resettable": true})
	var level := tree.current_scene
	var save := FileAccess.get_file_as_bytes(path)
	var refused := {
		"truncated": save.slice(0, -1),
		"newer": from_a_newer_game(save),
		"gone.tscn": _naming(save, "res://gone.tscn"),
		"red.tres": _naming(save, "res://suites/saves/fixtures/red.tres"),
		"user://level.tscn": _naming(save, "user://level.tscn"),
		"script": _naming(save, "res://suites/saves/fixtures/holder.gd"),
	}
	for cause: String in refused:
		write_file(path, refused[cause])
		expect_error(cause)
		check_refused(world.continue_game(path), cause)
	expect_error("no such file")
	check_refused(world.continue_game(path + "2"))
	await frames(3)
	check_eq(tree.current_scene, level)
	check_progress(level)
	check_fight(level)


func test_a_save_that_names_no_scene_loads_into_the_current_one_with_a_warning() -> void:
	var path := await _saved()
	var level := tree.current_scene
	write_file(path, world.export_persistent_snapshot())
	var report: WsrfResetReport = await ended(world.continue_game(path))
	check_has(report.warnings, "names no scene")
	check_eq(tree.current_scene, level)
	check_progress(level)
	check_no_fight(level)


func test_a_load_into_a_scene_that_is_queued_for_deletion_waits_for_the_next_copy() -> void:
	var path := await _saved()
	tree.current_scene.queue_free()
	await ended(world.load_from_file(path))
	await frames(2)
	check_progress(await change_scene("dungeon"))


func _saved(settings := {}) -> String:
	var path := fresh_path()
	await play(await change_scene("dungeon"))
	await save_ok(path, settings)
	return path


## The save with a head that names `scene`.
func _naming(save: PackedByteArray, scene: String) -> PackedByteArray:
	return with_head(save, {"scene": [{"uid": SaveFile.zigzag(-1), "path": scene}]})
