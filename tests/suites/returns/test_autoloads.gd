extends "fixtures/game_test.gd"
## In a load, autoloads have their state before the scene's `_ready`, and again after it.


func test_a_level_that_sets_a_starting_value_does_not_overwrite_the_saved_one() -> void:
	await check_each_way("market", _spend, _check_as_saved, LOADS)


func test_a_streamed_level_that_opens_after_the_load_does_not_overwrite_it_either() -> void:
	is_streamed = true
	await start("market")
	_spend()
	await save_game()
	await start_over()
	await prepare()
	await load_game()
	await visit("market")
	_check_as_saved("streamed")


func test_the_ready_of_the_saved_scene_sees_the_saved_value() -> void:
	await start("market")
	_spend()
	await save_game()
	game.health = 1
	await continue_game()
	check_eq(level.held, 35)


func test_a_later_visit_is_play_and_may_set_the_value() -> void:
	await check_each_way("market", _spend, _check_a_return_sets_it, QUICK_LOADS)


func _spend() -> void:
	game.health = 35
	game.held = at("Stall")


func _check_as_saved(way: String) -> void:
	check_eq([game.health, game.held], [35, at("Stall")], way)


func _check_a_return_sets_it(way: String) -> void:
	await leave_and_return("market")
	check_eq(game.health, 100, way)
