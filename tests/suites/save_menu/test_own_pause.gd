extends "fixtures/menu_test.gd"
## The menu in a game that has its own use for Escape.

const OwnPause := preload("fixtures/own_pause.gd")
const WAYS := ["input", "handled", "unhandled", "process", "physics"]
const OFFER := "Save or load (F5)"


func test_the_games_pause_comes_first_and_a_button_leads_to_the_menu() -> void:
	var pause := await _start_with_pause()
	for way: String in WAYS:
		pause.way = way
		await key(KEY_ESCAPE)
		check_eq([tree.paused, texts()], [true, [OFFER]], way)
		await key(KEY_F5)
		check(menu().is_open(), way)
		part("Close").pressed.emit()
		check_eq([tree.paused, texts()], [true, [OFFER]], way)
		await key(KEY_ESCAPE)
		check_eq([tree.paused, menu().get_child_count()], [false, 0], way)
		await key(KEY_F5)
		check(not menu().is_open(), way)


func test_the_game_never_runs_on_behind_the_menu() -> void:
	var pause := await _start_with_pause()
	for way: String in WAYS:
		pause.way = way
		await key(KEY_ESCAPE)
		await pad(JOY_BUTTON_BACK)
		check(menu().is_open(), way)
		await key(KEY_ESCAPE)
		check(not menu().is_open(), way)
		tree.paused = false
		await frames(2)


func test_a_save_from_that_pause_loads_with_no_pause_and_no_button() -> void:
	(await _start_with_pause()).way = "handled"
	hero().position.x = 7
	for pressed in [KEY_ESCAPE, KEY_F5, KEY_ENTER]:
		await key(pressed)
	await saves_landed()
	hero().position.x = 99
	await key(KEY_RIGHT)
	await key(KEY_ENTER)
	await frames(3)
	check_eq([hero().position.x, tree.paused, menu().get_child_count()], [7.0, false, 0])


func test_it_stays_shut_when_the_key_does_something_else() -> void:
	var pause := await _start_with_pause()
	pause.way = "swallowed"
	await key(KEY_ESCAPE)
	check_eq(menu().get_child_count(), 0, "the game has handled it")
	pause.way = "process"
	tree.paused = true
	await key(KEY_ESCAPE)
	check_eq([tree.paused, menu().get_child_count()], [false, 0], "it has ended a pause")


func test_it_stays_shut_when_the_key_changes_the_scene() -> void:
	await start()
	var lasting: WsrfSaveMenu = await enter(MENU.instantiate())
	var leave := func(_event): tree.change_scene_to_file(scene_path("town"))
	tree.root.window_input.connect(leave, CONNECT_ONE_SHOT)
	await key(KEY_ESCAPE)
	check_eq(lasting.get_child_count(), 0)
	await key(KEY_ESCAPE)
	check(lasting.is_open())
	lasting.close()


func _start_with_pause() -> OwnPause:
	await start()
	return await enter(OwnPause.new())
