extends "fixtures/comeback_test.gd"
## A level that is an actor frees its placed room, and keeps a spawned one in the same variable.


func test_variables_find_the_room_that_play_swapped_in() -> void:
	await check_each_way("ship", _go_below, _check_below)


func test_a_rest_points_the_variable_at_the_placed_room_again() -> void:
	await check_each_way("ship", _go_below, _check_on_deck_after_a_rest)


func test_a_save_from_before_the_swap_points_it_at_the_placed_room() -> void:
	await visit("ship")
	await save_game()
	await _go_below()
	await load_game()
	_check_on_deck("the load")


func _go_below() -> void:
	level.go_below()
	await frames()
	level.room.hurt(3)


func _check_below(way: String) -> void:
	if check_eq([level.has_node("Deck"), level.has_node("Hold")], [false, true], way):
		check_eq([level.room, level.visited], [at("Hold"), [at("Hold")]], way)
		check_eq(at("Hold").health, 7, way)


func _check_on_deck_after_a_rest(way: String) -> void:
	await rest_cleanly()
	_check_on_deck(way)


func _check_on_deck(what: String) -> void:
	check_eq([level.has_node("Deck"), level.has_node("Hold")], [true, false], what)
	check_eq([level.room, level.visited], [at("Deck"), []], what)
