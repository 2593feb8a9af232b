extends "fixtures/menu_test.gd"


func test_the_keyboard_saves_and_loads_and_the_loaded_game_has_its_menu_shut() -> void:
	await start()
	hero().position.x = 7
	await key(KEY_ESCAPE)
	check_eq([menu().is_open(), tree.paused, focus()], [true, true, "Slot 1 Save"])
	check_eq(texts().count("Empty"), 3)
	await key(KEY_DOWN)
	await key(KEY_ENTER)
	await saves_landed()
	check_has(texts(), "Slot 2: Room")
	check_has(texts(), "Saved.")
	check_eq([texts().count("Empty"), focus()], [2, "Slot 2 Save"])
	await key(KEY_ESCAPE)
	check_eq([menu().is_open(), tree.paused], [false, false])

	hero().position.x = 99
	await key(KEY_ESCAPE)
	await key(KEY_RIGHT)
	check_eq(focus(), "Slot 2 Load")
	await key(KEY_ENTER)
	await frames(3)
	check_eq([hero().position.x, menu().is_open(), tree.paused], [7.0, false, false])
	check_eq(menu().get_child_count(), 0)


func test_a_gamepad_works_with_godots_default_input_map() -> void:
	await start()
	await pad(JOY_BUTTON_START)
	await pad(JOY_BUTTON_DPAD_DOWN)
	await pad(JOY_BUTTON_A)
	await saves_landed()
	check(FileAccess.file_exists(menu().path_of("slot_2")))
	await pad(JOY_BUTTON_A)
	check_has(texts(), "Overwrite Slot 2?")
	await pad(JOY_BUTTON_B)
	check_eq(focus(), "Slot 2 Save")
	await pad(JOY_BUTTON_B)
	check(not menu().is_open())
	await pad(JOY_BUTTON_START)
	await pad(JOY_BUTTON_START)
	check(not menu().is_open())


func test_a_game_that_binds_its_own_gamepad_buttons_keeps_them() -> void:
	var accept := InputEventJoypadButton.new()
	accept.button_index = JOY_BUTTON_B
	InputMap.action_add_event(&"ui_accept", accept)
	(await start()).open()
	await pad(JOY_BUTTON_A)
	await saves_landed()
	check_eq(texts().count("Empty"), 3)
	await pad(JOY_BUTTON_B)
	await saves_landed()
	check_eq(texts().count("Empty"), 2)
	InputMap.action_erase_event(&"ui_accept", accept)


func test_it_asks_before_it_overwrites_or_deletes_and_the_first_answer_is_no() -> void:
	await (await start()).save("slot_1").wait()
	var path := menu().path_of("slot_1")
	var before := FileAccess.get_file_as_bytes(path)
	hero().position.x = 5
	menu().open()
	await frames(2)
	await key(KEY_ENTER)
	check_eq([texts(), focus()], [["Overwrite Slot 1?", "Overwrite", "Cancel"], "Cancel"])
	await key(KEY_ENTER)
	await saves_landed()
	check_eq(FileAccess.get_file_as_bytes(path), before)
	for pressed in [KEY_ENTER, KEY_LEFT, KEY_ENTER]:
		await key(pressed)
	await saves_landed()
	check(FileAccess.get_file_as_bytes(path) != before, "it is overwritten")

	for pressed in [KEY_RIGHT, KEY_RIGHT, KEY_ENTER]:
		await key(pressed)
	check_has(texts(), "Delete Slot 1?")
	await key(KEY_ESCAPE)
	check(FileAccess.file_exists(path) and menu().is_open())
	for pressed in [KEY_ENTER, KEY_LEFT, KEY_ENTER]:
		await key(pressed)
	check_eq(DirAccess.get_files_at(FOLDER), [], "the backup goes too")
	check_eq([texts().count("Empty"), focus()], [3, "Slot 1 Save"])


func test_the_focus_stays_inside_and_goes_back_where_it_was() -> void:
	await start()
	var outer: Button = await enter(Button.new())
	outer.text = "Outer"
	outer.grab_focus()
	menu().open()
	await frames(2)
	var reached := {}
	for pressed in [KEY_TAB, KEY_UP, KEY_LEFT, KEY_DOWN, KEY_RIGHT]:
		for step in 10:
			await key(pressed, pressed == KEY_TAB and step > 4)
			reached[focus()] = true
	check_eq(reached.keys(), ["Slot 2 Save", "Slot 3 Save", "Close", "Slot 1 Save"])
	menu().close()
	check_eq(focus(), "Outer")


func test_of_two_menus_only_one_answers_the_shortcut() -> void:
	await start()
	var autoload: WsrfSaveMenu = await enter(MENU.instantiate())
	tree.root.move_child(tree.current_scene, -1)
	await key(KEY_ESCAPE)
	check_eq([menu().is_open(), autoload.get_child_count()], [true, 0])
	await key(KEY_ESCAPE)
	check_eq([menu().is_open(), autoload.is_open(), tree.paused], [false, false, false])
	autoload.open()
	await pad(JOY_BUTTON_START)
	check_eq([menu().is_open(), autoload.is_open(), tree.paused], [false, false, false])
	menu().shortcut = null
	await key(KEY_ESCAPE)
	check_eq([menu().is_open(), autoload.is_open()], [false, true])
	autoload.close()


func test_it_takes_over_a_pause_that_ends_behind_it() -> void:
	await start()
	tree.paused = true
	menu().open()
	tree.paused = false
	await frames(2)
	check(tree.paused)
	menu().close()
	check(not tree.paused)


func test_it_leaves_a_pause_that_it_found_unless_it_loads() -> void:
	await (await start()).save("slot_1").wait()
	tree.paused = true
	menu().open()
	menu().close()
	check(tree.paused)
	menu().open()
	await frames(2)
	await key(KEY_RIGHT)
	await key(KEY_ENTER)
	await frames(3)
	check(not tree.paused)
	menu().open()
	menu().free()
	check(not tree.paused, "a menu that is freed ends its pause")


func test_without_saving_it_lists_only_saves_and_starts_at_the_newest() -> void:
	await start()
	menu().can_save = false
	menu().pauses_game = false
	menu().shortcut = null
	await key(KEY_ESCAPE)
	check(not menu().is_open())
	menu().open()
	check_eq(texts(), ["Load", "There are no saves yet.", "Close"])
	check_eq([focus(), tree.paused], ["Close", false])
	menu().close()
	await menu().save("slot_3").wait()
	await menu().save().wait()
	menu().open()
	var newest := WorldStateSubsystem.list_saves(FOLDER)[0].get_file().get_basename()
	check_eq(focus(), newest.capitalize() + " Load")
	check_has(texts(), "Autosave: Room")
	check("Save" not in texts() and "Empty" not in texts())


func test_in_a_main_scene_that_has_no_save_of_its_own_it_starts_at_load() -> void:
	const SETTING := "application/run/main_scene"
	var main: String = ProjectSettings.get_setting(SETTING)
	await start()
	await change_scene("town")
	for slot in ["slot_1", "slot_2"]:
		await world.save_game(FOLDER.path_join(slot + ".save")).wait()
	tree.change_scene_to_file(ROOM)
	await tree.scene_changed
	await key(KEY_ESCAPE)
	check(focus().ends_with("Save"), "in a level: " + focus())
	await key(KEY_ESCAPE)

	ProjectSettings.set_setting(SETTING, ROOM)
	await key(KEY_ESCAPE)
	var newest := world.list_saves(FOLDER)[0].get_file().get_basename().capitalize()
	check_eq(focus(), newest + " Load")
	await key(KEY_UP if newest == "Slot 2" else KEY_DOWN)
	check(focus().ends_with("Load") and newest not in focus(), "the next slot: " + focus())
	await key(KEY_ESCAPE)

	await menu().save("slot_3").wait()
	await key(KEY_ESCAPE)
	check(focus().ends_with("Save"), "in a main scene that is played: " + focus())
	menu().close()
	ProjectSettings.set_setting(SETTING, main)


func test_the_game_names_its_saves_and_an_autosave_shows_up_while_it_is_open() -> void:
	await start()
	var heard := []
	menu().opened.connect(func(): heard.append("opened"))
	menu().closed.connect(func(): heard.append("closed"))
	menu().saving.connect(func(options): options.info = {"title": "[b]100% %s"})
	menu().folder = " %s/ " % FOLDER
	menu().open()
	menu().open()
	await menu().save(" Quick Save.save ").wait()
	await frames(2)
	check_eq(DirAccess.get_files_at(FOLDER), ["quick save.save"])
	check_has(texts(), "Quick Save: [b]100% %s")
	check_eq(focus(), "Slot 1 Save")
	menu().close()
	menu().close()
	check_eq(heard, ["opened", "closed"])


func test_a_damaged_slot_is_not_shown_as_empty_and_is_not_overwritten_unasked() -> void:
	write_file((await start()).path_of("slot_1"), "no save".to_utf8_buffer())
	menu().open()
	await frames(2)
	check_has(texts(), "This save cannot be read")
	check("Load" not in texts() and "Delete" in texts())
	await key(KEY_ENTER)
	check_has(texts(), "Overwrite Slot 1?")


func test_a_failure_is_shown_and_the_menu_stays_open() -> void:
	await (await start()).save("slot_1").wait()
	menu().open()
	await frames(2)
	var path := menu().path_of("slot_1")
	write_file(path, from_a_newer_game(FileAccess.get_file_as_bytes(path)))
	expect_error("newer")
	await key(KEY_RIGHT)
	await key(KEY_ENTER)
	check_has(texts(), "This save could not be loaded.")
	check(tree.paused)
	for pressed in [KEY_ENTER, KEY_LEFT, KEY_ENTER]:
		await key(pressed)
	await saves_landed()
	check_has(texts(), "The game could not be saved.")


func test_it_has_the_themes_of_the_controls_above_it_under_its_own() -> void:
	var outer := Control.new()
	outer.theme = Theme.new()
	outer.theme.default_font_size = 9
	outer.theme.set_color(&"font_color", &"Button", Color.RED)
	var inner: WsrfSaveMenu = MENU.instantiate()
	inner.theme = Theme.new()
	inner.theme.set_color(&"font_color", &"Button", Color.BLUE)
	outer.add_child(inner)
	await enter(outer)
	inner.open()
	var button: Button = inner.get_node("WsrfSaveScreen/%Close")
	check_eq(button.get_theme_font_size(&"font_size"), 9)
	check_eq(button.get_theme_color(&"font_color"), Color.BLUE)
