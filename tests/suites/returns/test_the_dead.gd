extends "fixtures/game_test.gd"
## The dead run none of their code as their level comes back, and nobody hears them go again.

const DEAD := ["Boss", "Aura", "Grunt", "Club", "Placed", "Ogre", "Ghoul"]


func test_neither_the_dead_nor_their_components_get_ready() -> void:
	await check_each_way("arena", _kill_two, _check_none_got_ready)


func test_the_dead_do_not_get_ready_in_a_streamed_level() -> void:
	is_streamed = true
	await check_each_way("arena", _kill_two, _check_none_got_ready, QUICK_WAYS)


func test_the_level_and_the_living_still_run_and_the_dead_do_not_even_leave() -> void:
	await check_each_way("arena", _kill_two, _check_only_the_living_ran, WITH_NEW_NODES)


func test_a_new_game_brings_back_a_whole_boss_whom_the_level_hears() -> void:
	await check_each_way("arena", _kill_two, _check_a_new_game_has_a_boss, WITH_NEW_NODES)


func test_a_rest_brings_back_a_whole_enemy_that_was_dead_on_arrival() -> void:
	await check_each_way("arena", _kill_two, _check_a_rest_has_a_grunt, WITH_NEW_NODES)


func test_a_cleared_room_does_not_pay_again() -> void:
	await check_each_way("arena", _clear_the_room, _check_it_has_not_paid)


func test_a_half_cleared_room_pays_for_its_last_guard() -> void:
	await check_each_way("arena", kill.bind(["Guards/Left"]), _check_it_pays_once)


func test_instanced_spawned_and_built_in_dead_do_not_run_though_the_level_calls_them() -> void:
	await check_each_way("crypt", _empty_the_crypt, _check_the_crypt_is_silent, WITH_NEW_NODES)


func test_an_actor_that_went_with_a_dead_one_does_not_run_until_that_is_back() -> void:
	await check_each_way("parade", _fell_the_elephant, _check_the_archer_is_silent, WITH_NEW_NODES)


func _fell_the_elephant() -> void:
	at("Elephant/Driver").reparent(level)
	await kill(["Elephant"])
	bus.events.clear()


func _check_the_archer_is_silent(way: String) -> void:
	check_eq(_events_of(["Elephant", "Archer"]), [], way)
	check_has(bus.events, "Driver is ready", way)
	check(at("Driver") != null, way)
	await rest_cleanly()
	check_eq(_events_of(["Archer"]), ["Archer enters", "Archer is ready"], way)
	check_eq(at("Elephant/Archer").get_script(), at("Elephant/Driver").get_script(), way)


func _kill_two() -> void:
	await kill(["Boss", "Grunt"])
	bus.events.clear()


func _events_of(names: Array) -> Array:
	return bus.events.filter(func(event): return event.get_slice(" ", 0) in names)


func _check_none_got_ready(way: String) -> void:
	check_eq([at("Boss"), at("Grunt")], [null, null], way)
	check_eq(_events_of(DEAD).filter(func(event): return "leaves" not in event), [], way)


func _check_only_the_living_ran(way: String) -> void:
	check_eq(_events_of(DEAD), [], way)
	check_has(bus.events, "the level is ready", way)
	check_has(bus.events, "Twin is ready", way)


func _check_a_new_game_has_a_boss(way: String) -> void:
	await new_game()
	check_eq([bus.events.count("Boss is ready"), bus.events.count("Aura is ready")], [1, 1], way)
	at("Boss").die()
	check_eq(level.heard.size(), 1, way)


func _check_a_rest_has_a_grunt(way: String) -> void:
	await rest_cleanly()
	check_eq([bus.events.count("Grunt is ready"), bus.events.count("Club is ready")], [1, 1], way)
	check_eq(at("Grunt").get_script(), at("Twin").get_script(), way)


func _clear_the_room() -> void:
	await kill(["Guards/Left", "Guards/Right"])
	check_eq(bus.events.count("paid"), 1)
	bus.events.clear()


func _check_it_has_not_paid(way: String) -> void:
	check_eq([bus.events.count("paid"), at("Room").left], [0, 0], way)


func _check_it_pays_once(way: String) -> void:
	check_eq([bus.events.count("paid"), at("Room").left], [0, 1], way)
	await kill(["Guards/Right"])
	check_eq(bus.events.count("paid"), 1, way)


func _empty_the_crypt() -> void:
	await kill(["Placed", "Ogre", "Ghoul"])
	bus.events.clear()


func _check_the_crypt_is_silent(way: String) -> void:
	check_eq([level.get_child_count(), _events_of(DEAD)], [1, []], way)
