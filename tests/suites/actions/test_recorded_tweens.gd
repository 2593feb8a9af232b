extends "fixtures/twin_test.gd"
## A tween is state: it is built again at the same point after a return or a load.


func test_a_save_does_not_disturb_a_tween() -> void:
	await _play("undisturbed", 40)
	snapshot()
	await check_like_twins()


func test_a_tween_that_is_saved_before_its_first_step_goes_on() -> void:
	await _check_load(0)


func test_one_that_is_saved_in_its_first_step_goes_on() -> void:
	await _check_load(40)


func test_one_that_is_saved_in_a_later_step_or_lap_goes_on() -> void:
	kinds = kinds.filter(func(kind): return "subtween" not in kind)
	await _check_load(100)


func test_one_that_is_saved_within_a_subtween_goes_on() -> void:
	kinds = ["with_subtween", "with_looping_subtween"]
	await _check_load(100)


## The engine adds such a step to the value from when the tween was made.
func test_a_relative_step_with_a_delay_keeps_its_goal() -> void:
	kinds = ["relative_and_delayed"]
	await _check_load(40)


func test_one_that_is_saved_near_its_end_goes_on() -> void:
	await _check_load(400)


func test_it_goes_on_after_a_return() -> void:
	await _play("returned", 40)
	level.free()
	level = build()
	tree.root.add_child(level)
	await check_like_twins()


func test_it_goes_on_in_a_second_process() -> void:
	await _play("restarted", 40)
	var arguments := [write_slot(), scene.resource_path]
	var child := run_child("res://suites/actions/fixtures/tween_run.gd", arguments)
	check_eq(child.exit_code, 0, child.output)


func test_saving_a_resumed_tween_again_and_again_does_not_grow_the_save() -> void:
	kinds = ["plain", "finite_loop", "endless_loop", "relative_loop", "fast", "with_listener"]
	await _play("resaved", 20)
	var sizes := []
	for _round in 10:
		var save := snapshot()
		sizes.append(body_of(save).size())
		load_snapshot(save)
		await frames(42)
	# A size depends on how much of its lap a loop has left, which is the same in each second save.
	check(sizes[8] <= sizes[2] and sizes[9] <= sizes[1], str(sizes))
	await check_like_twins()


func test_the_variable_that_held_it_can_kill_it_or_play_it() -> void:
	kinds = ["plain", "endless_loop", "paused"]
	await _play("held", 100)
	load_snapshot(snapshot())
	await frames(10)
	for parent: Node in [level, twins]:
		parent.get_node("plain").held.kill()
		parent.get_node("endless_loop").held.kill()
		parent.get_node("paused").held.play()
	await check_like_twins()


func test_it_keeps_its_process_mode() -> void:
	kinds = ["in_physics"]
	await _play("physics", 40)
	load_snapshot(snapshot())
	await physics_frames(2)
	var before: float = actor("in_physics").position.x
	await frames()
	check(actor("in_physics").position.x > before, "it moves before the next process frame")


func test_save_game_does_not_wait_for_a_wave_which_goes_on_after_the_load() -> void:
	kinds = ["call_wave"]
	await _play("wave", 270)
	check_eq(await save_and_load(), 0, "frames")
	check_eq(actor("call_wave").steps, 4)
	await seconds(5.0)
	check_eq(actor("call_wave").steps, 8)


func test_a_long_tween_with_a_lambda_is_not_recorded() -> void:
	kinds = ["plain"]
	await _play("lambda", 0)
	actor("plain").held.tween_callback(func(): pass)
	await frames(40)
	expect_warning("a long tween cannot be kept")
	load_snapshot(snapshot())
	var before: float = actor("plain").position.x
	await frames(10)
	check_eq(actor("plain").position.x, before)


func _play(key: String, count: int) -> void:
	await open_tweeners(key)
	start([level, twins])
	await frames(count)


func _check_load(count: int) -> void:
	await _play(_level_key, count)
	var save := snapshot()
	hold_twins()
	await frames(30)
	load_snapshot(save)
	await check_like_twins()
