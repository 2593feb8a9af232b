extends "fixtures/whole_test.gd"
## A load gives back a pause that the simulation has begun, and ends any other.


func test_a_choice_that_the_simulation_has_opened_is_open_after_a_load() -> void:
	await check_each_way("shrine", _pause_by.bind(&"offer_choice"), _check_choice, LOADS)


func test_a_choice_that_a_tween_in_the_world_has_opened_is_open_after_a_load() -> void:
	await check_each_way("shrine", _pause_by.bind(&"offer_later"), _check_choice, ["continue"])


func test_a_menu_that_a_tween_of_the_ui_has_opened_loads_shut() -> void:
	await check_each_way("shrine", _pause_by.bind(&"slide_in_menu"), _check_shut, ["continue"])


func test_a_choice_is_saved_again_right_after_a_load() -> void:
	await start("shrine")
	await _pause_by(&"offer_choice")
	for lap in 2:
		await save_game()
		await continue_game()
	_check_choice("two loads")
	await start_over()


func test_a_checkpoint_from_before_the_choice_ends_its_pause() -> void:
	await start("shrine")
	var before := world.take_checkpoint()
	await _pause_by(&"offer_choice")
	await world.restore_checkpoint(before).wait()
	_check_shut("checkpoint")
	await start_over()


func test_a_menu_that_a_physics_step_opens_for_a_press_loads_shut() -> void:
	await check_each_way("shrine", _pause_by.bind(&"offer_choice", true), _check_shut, ["continue"])


func test_a_pause_that_shows_nothing_is_ended() -> void:
	await check_each_way("shrine", _pause_by.bind(&"freeze"), _check_shut, ["continue"])


func test_a_pause_that_a_lost_function_was_to_end_is_ended() -> void:
	await start("shrine")
	await _pause_by(&"await_choice")
	await written(world.save_game(SAVE))
	await continue_game()
	_check_shut("continue")
	await start_over()


func _pause_by(method: StringName, with_press := false) -> void:
	await seconds(0.5)
	if with_press:
		Input.action_press(&"ui_cancel")
	at("Shrine").next = method
	await physics_frames(3)
	if with_press:
		Input.action_release(&"ui_cancel")
	check(tree.paused)


func _check_choice(way: String) -> void:
	var menu := at("Hud/Menu")
	check_eq([menu.is_open, menu.visible, tree.paused], [true, true, true], way)
	check(at("Hud/Menu/Option").has_focus(), way)


func _check_shut(way: String) -> void:
	var menu := at("Hud/Menu")
	check_eq([menu.is_open, menu.visible, tree.paused], [false, false, false], way)
