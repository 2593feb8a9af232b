extends "fixtures/wait_test.gd"
## A time scale or a pause is put back only if an ended action would have done so.


func test_a_death_in_a_hit_stop_does_not_leave_the_game_slow() -> void:
	for slowing in ["hit_stop", "slow_by_timer"]:
		await _die_during(slowing)
		check_eq(Engine.time_scale, 1.0, slowing)
		level.free()


func test_a_load_in_a_hit_stop_does_not_either() -> void:
	await open_one("player")
	var save := snapshot()
	await frames(5)
	actor().hit_stop()
	await frames(5)
	load_snapshot(save)
	check_eq(Engine.time_scale, 1.0)


func test_the_scale_from_before_the_hit_stop_comes_back() -> void:
	Engine.time_scale = 2.0
	await _die_during("hit_stop")
	check_eq(Engine.time_scale, 2.0)


func test_a_pause_that_an_ended_action_began_is_lifted() -> void:
	await _die_during("freeze")
	check_eq(tree.paused, false)


func test_a_pause_menu_stays() -> void:
	await _open_busy()
	tree.paused = true
	await frames(5)
	die()
	check_eq(tree.paused, true)


func test_a_fast_forward_button_stays() -> void:
	await _open_busy()
	Engine.time_scale = 3.0
	await frames(5)
	actor().act()
	await frames(5)
	die()
	check_eq(Engine.time_scale, 3.0)


func test_the_hit_stop_of_an_actor_that_is_not_reset_runs_its_course() -> void:
	await _die_during("hit_stop", "persistent")
	check_eq(Engine.time_scale, 0.1)
	await seconds(0.3)
	check_eq(Engine.time_scale, 1.0)


func _die_during(action: String, preset := "player") -> void:
	await open_one(preset)
	await frames(5)
	actor().call(action)
	await frames(5)
	die()


func _open_busy() -> void:
	await open_one()
	actor().act(4.0)
	actor("One/Timer").start(4.0)
	await frames(10)
