extends "fixtures/whole_test.gd"
## A load does not play again what set-up had ended by the time of the save.


func test_an_intro_that_was_over_is_not_played_again() -> void:
	await check_each_way("maze", _move_on_after_the_intro, _check_moved_on, LOADS)


func test_a_stage_that_is_gone_does_not_leave_the_game_paused() -> void:
	await check_each_way("maze", _eat_in_the_next_stage, _check_next_stage, LOADS)


func test_a_call_that_set_up_defers_after_a_wait_does_not_land_on_the_state() -> void:
	await check_each_way("trail", _hike, _check_start, LOADS)


func _hike() -> void:
	await seconds(0.5)
	at("Hiker").position.x = 70


func _check_start(way: String) -> void:
	await seconds(0.5)
	check_eq([level.start, at("Hiker").position.x], [0.0, 70.0], way)


func _move_on_after_the_intro() -> void:
	await seconds(3.0)
	level.position = Vector2(50, 50)
	at("Stage").position.x = 60


func _check_moved_on(way: String) -> void:
	for wait in [0.0, 2.0]:
		await seconds(wait)
		var found := [tree.paused, level.starts, level.position, at("Stage").position.x]
		check_eq(found, [false, 1, Vector2(50, 50), 60.0], way)


func _eat_in_the_next_stage() -> void:
	await seconds(3.0)
	level.next_stage()
	await seconds(1.0)
	at("Next/Tiles").get_child(1).queue_free()
	at("Next/Big").queue_free()


func _check_next_stage(way: String) -> void:
	for wait in [0.0, 2.0]:
		await seconds(wait)
		var pills := tree.get_nodes_in_group("pills").map(func(it): return int(it.position.x))
		pills.sort()
		check_eq([tree.paused, at("Stage"), pills], [false, null, [8, 40, 200]], way)
