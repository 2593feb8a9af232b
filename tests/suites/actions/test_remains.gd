extends "fixtures/wait_test.gd"
## A coroutine of play that is long, or waits for no clock, ends with its node.


func test_stepping_outside_does_not_ripen_a_crop() -> void:
	await open_one("persistent")
	actor().ripen()
	await seconds(1.0)
	expect_warning("ripen() is still awaiting timeout")
	expect_warning("Keep its progress in a variable")
	await leave_and_return()
	check_progress("One", true, 0)


func test_a_resettable_actor_comes_back_at_its_baseline_rather_than_half_done() -> void:
	await _open_waiting("")
	expect_warning("act_on() is still awaiting poked")
	await leave_and_return()
	check_progress("One", false, 0)


func test_it_does_so_from_a_save_too_which_leaves_its_wait_alone() -> void:
	await _open_waiting("")
	expect_warning("act_on() is still awaiting poked")
	var save := snapshot()
	actor().poked.emit()
	check_progress("One", false, 4)
	load_snapshot(save)
	check_progress("One", false, 0)


func test_a_player_always_comes_back_as_saved() -> void:
	await _open_waiting("player")
	expect_warning("act_on() is still awaiting poked")
	var save := snapshot()
	die()
	load_snapshot(save)
	check_progress("One", true, 3)


func test_an_actor_that_returns_at_its_baseline_anyway_gives_no_warning() -> void:
	await _open_waiting("enemy")
	await leave_and_return()
	check_progress("One", false, 0)


func _open_waiting(preset: String) -> void:
	await open_one(preset)
	actor().steps = 3
	actor().act_on(actor().poked)
	await frames(5)
