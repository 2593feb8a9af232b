extends "fixtures/slot_test.gd"
## Saves and loads at awkward moments, and in awkward orders.


func test_a_waiting_save_holds_nothing_that_the_next_scene_does() -> void:
	var hero := build("lasting")
	hero.scene_file_path = ""
	hero.get_node("WsrfStateNode").actor_origin = WsrfStateNode.ORIGIN_PLACED
	await enter(hero)
	for is_added_first: bool in [false, true]:
		var path := fresh_path()
		var level := await change_scene("dungeon")
		level.get_node("Rat").loot.clear()
		change(level.get_node("Rat"))
		ride(level.get_node("Gate"))
		hero.position.x = 500.0
		var report := world.save_game(path)
		var title := build("town")
		title.ready.connect(func(): hero.position.x = 0.0)
		if is_added_first:
			tree.root.add_child(title)
			tree.current_scene = title
			level.queue_free()
		else:
			tree.change_scene_to_node(title)
		await frames(3)
		check_eq([(await ended(report)).error, hero.position.x], [OK, 0.0])
		await ended(world.continue_game(path))
		check_eq([hero.position.x, tree.current_scene.get_node("Gate").position.y], [500.0, 10.0])
		check_changed(tree.current_scene.get_node("Rat"), "the rat")


func test_a_save_in_a_budgeted_reset_is_written_although_the_game_quits() -> void:
	var path := fresh_path()
	check_slot_child(["save_in_a_reset_and_quit", path])
	await ended(world.continue_game(path))
	check_changed(tree.current_scene.get_node("Gate"), "the gate")
	check_authored(tree.current_scene.get_node("Rat"), 1, "the rat")


func test_a_save_in_a_budgeted_reset_comes_before_a_new_game() -> void:
	var path := fresh_path()
	var gate := (await open()).get_node("Gate")
	change(gate)
	slow_rest()
	var report := world.save_game(path)
	await ended(world.clear_session())
	check_authored(gate, 3)
	check_eq((await ended(report)).error, OK)
	await reload(path)
	check_changed(gate)


func test_a_waiting_save_comes_before_a_later_reset() -> void:
	var path := fresh_path()
	var level := await open()
	change(level.get_node("Rat"))
	ride(level.get_node("Gate"))
	var report := world.save_game(path)
	await ended(rest())
	check_authored(level.get_node("Rat"), 1)
	await ended(report)
	await reload(path)
	check_changed(level.get_node("Rat"))


func test_what_is_asked_for_after_a_continue_comes_after_it() -> void:
	var path := fresh_path()
	var level := await change_scene("dungeon")
	change(level.get_node("Rat"))
	change(level.get_node("Gate"))
	await save_ok(path)
	world.continue_game(path)
	rest()
	world.save_game(path + "2")
	await ended(world.clear_session())
	check_authored(tree.current_scene.get_node("Gate"), 3, "the new game wins")
	await ended(world.load_from_file(path + "2"))
	check_changed(tree.current_scene.get_node("Gate"), "the save has the loaded game")
	check_authored(tree.current_scene.get_node("Rat"), 1, "and the rest")


func test_a_load_reads_the_save_that_was_asked_for_before_it() -> void:
	var path := fresh_path()
	change((await change_scene("dungeon")).get_node("Gate"))
	await save_ok(path)
	world.continue_game(path)
	world.save_game(path + "2")
	world.clear_session()
	var report: WsrfResetReport = await ended(world.load_from_file(path + "2"))
	check(report.was_successful(), str(report))
	check_changed(tree.current_scene.get_node("Gate"))


func test_a_slot_describes_the_backup_if_a_load_would_use_that() -> void:
	var path := fresh_path()
	await open()
	for number in 2:
		await save_ok(path, {"info": {"number": number}})
	var bytes := FileAccess.get_file_as_bytes(path)
	bytes[-1] ^= 1
	write_file(path, bytes)
	check_eq([world.read_save_info(path).info, world.list_saves(FOLDER)], [{"number": 0}, [path]])
	DirAccess.remove_absolute(path + ".bak")
	check_eq([world.read_save_info(path), world.list_saves(FOLDER).size()], [{}, 0])


func test_a_state_past_a_limit_fails_the_save_and_leaves_the_old_one() -> void:
	var path := fresh_path()
	var gate := (await open()).get_node("Gate")
	await save_ok(path)
	var before := FileAccess.get_file_as_bytes(path)
	gate.loot.resize(4_000_001)
	for call in 3:
		expect_error("more than 4000000 values")
	check_eq(world.save_to_file(path), ERR_INVALID_DATA)
	check_eq((await ended(world.save_game(path))).error, ERR_INVALID_DATA)
	check_eq(world.export_persistent_snapshot().size(), 0)
	check_eq(FileAccess.get_file_as_bytes(path), before)
	gate.loot.clear()
	await save_ok(path)


func test_it_does_so_while_its_level_is_away_too() -> void:
	var level := await open()
	level.get_node("Gate").loot.resize(4_000_001)
	expect_error("more than 4000000 values")
	level.free()
	await frames()
	expect_error("more than 4000000 values")
	check_eq(world.save_to_file(fresh_path()), ERR_INVALID_DATA)


func test_a_count_that_no_load_would_take_fails_the_save() -> void:
	var sparks := make_actor(await open(), "Sparks", GPUParticles3D.new(), "persistent")
	await frames()
	sparks.emitting = false
	sparks.amount = 600_000
	expect_error("amount that would take too much memory")
	check_eq(world.save_to_file(fresh_path()), ERR_INVALID_DATA)


func test_a_name_too_long_for_its_backup_is_refused_at_once() -> void:
	var path := fresh_path("é".repeat(126))
	for call in 2:
		expect_error("no room for that of its backup")
	var report := world.save_game(path)
	check_eq([report.is_pending(), report.error], [false, ERR_FILE_BAD_PATH])
	check_eq([world.save_to_file(path), files()], [ERR_FILE_BAD_PATH, []])


func test_the_subsystem_tells_of_each_save() -> void:
	var heard := []
	var hear := func(report: WsrfSaveReport): heard.append(report)
	world.save_completed.connect(hear)
	var report: WsrfSaveReport = await ended(world.save_game(fresh_path()))
	await frames()
	check_eq(heard, [report])
	world.save_to_file(fresh_path())
	check_eq(heard.map(func(it): return it.error), [OK, OK])
	world.save_completed.disconnect(hear)
