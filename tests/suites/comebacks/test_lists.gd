extends "fixtures/comeback_test.gd"
## A list from which the game has struck a dead actor, though each `_ready` lists that one again.


func test_a_dead_actor_stays_struck_off() -> void:
	await check_each_way("siege", _kill.bind(["Axe"]), _check_two_are_left)


func test_a_list_that_play_has_emptied_stays_empty() -> void:
	await check_each_way("siege", _kill.bind(["Axe", "Bow", "Club"]), _check_none_is_left)


func test_deaths_of_several_visits_add_up() -> void:
	for raider in ["Bow", "Axe"]:
		await visit("siege")
		await _kill([raider])
		await visit("elsewhere")
	await visit("siege")
	_check_lists(["Club"], "the third visit")


func test_a_rest_lists_the_respawned_actor_in_its_old_place() -> void:
	for rests in ["at once", "elsewhere", "after a return"]:
		await visit("siege")
		await _kill(["Bow"])
		if rests != "at once":
			await visit("elsewhere")
		if rests == "after a return":
			await visit("siege")
		await rest_cleanly()
		if rests == "elsewhere":
			await visit("siege")
		_check_lists(["Axe", "Bow", "Club"], rests)
		await _kill(["Bow"])
		_check_lists(["Axe", "Club"], rests + ", and another death")
		await start_over()


func test_an_older_save_lists_the_actor_that_it_brings_back() -> void:
	await visit("siege")
	await _kill(["Axe"])
	await save_game()
	await _kill(["Bow"])
	await load_game()
	await _check_two_are_left("the load")


func _kill(raiders: Array) -> void:
	for raider: String in raiders:
		at("Raiders/" + raider).die()
	await frames()


func _check_two_are_left(way: String) -> void:
	_check_lists(["Bow", "Club"], way)
	await _kill(["Bow", "Club"])
	_check_lists([], way + ", and two deaths")


func _check_none_is_left(way: String) -> void:
	_check_lists([], way)


func _check_lists(raiders: Array, what: String) -> void:
	var lists: Dictionary = at("Tally").lists()
	for kind: String in lists:
		check_eq(lists[kind], raiders.map(at("Raiders").get_node), "%s: %s" % [what, kind])
