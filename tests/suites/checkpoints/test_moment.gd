extends "../returns/fixtures/game_test.gd"
## What a load does to the pause, the speed of time and the keys that were held.


func test_continue_game_ends_the_pause() -> void:
	await start("board")
	await save_game()
	tree.paused = true
	await continue_game()
	check(not tree.paused)
	await start_over()


func test_time_runs_as_it_was_saved_unless_it_stood_still() -> void:
	await start("board")
	for pair: Array in [[2.0, 2.0], [1.0, 1.0], [0.0, 1.0]]:
		for way: Callable in [load_game, continue_game]:
			Engine.time_scale = pair[0]
			await save_game()
			Engine.time_scale = 0.5
			await way.call()
			check_eq(Engine.time_scale, pair[1])
	await start_over()


func test_a_key_that_has_come_up_since_the_save_is_released() -> void:
	var key := InputEventKey.new()
	key.keycode = KEY_SPACE
	var action := InputEventAction.new()
	action.action = &"ui_select"
	await start("board")
	for event: InputEvent in [key, action]:
		await _send(event, true)
		await save_game()
		await load_game()
		check(at("Pawn").is_firing, "it is still held")
		await _send(event, false)
		for way: Callable in [load_game, continue_game]:
			await way.call()
			check(not at("Pawn").is_firing, str(event))
	await start_over()


func _send(event: InputEvent, is_pressed: bool) -> void:
	var copy := event.duplicate()
	copy.pressed = is_pressed
	Input.parse_input_event(copy)
	await frames(2)
