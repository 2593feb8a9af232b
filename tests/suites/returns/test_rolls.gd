extends "fixtures/game_test.gd"
## What an actor's own set-up rolled stays rolled. A level's rolls are kept only by a load.

const SAFES := ["Safe", "Bandit", "Barrel"]


func test_what_an_actor_rolled_stays_rolled() -> void:
	await check_each_way("vault", func(): note(_rolls()), _check_rolls)


func test_what_an_actor_rolled_stays_rolled_in_a_streamed_level() -> void:
	is_streamed = true
	await check_each_way("vault", func(): note(_rolls()), _check_rolls, QUICK_WAYS)


func test_the_set_up_itself_rolls_the_same_again() -> void:
	await check_each_way("vault", _take_the_facts, _check_facts, WITH_NEW_NODES)


func test_rolls_outlast_a_restart_of_a_game_that_was_saved_elsewhere() -> void:
	await start("vault")
	note(_rolls())
	await visit("elsewhere")
	await save_game()
	await start_over()
	await prepare()
	await continue_game()
	await visit("vault")
	_check_rolls("a restart")


func test_a_reset_and_a_respawn_keep_the_rolls() -> void:
	await check_each_way("vault", func(): note(_rolls()), _check_rolls_after_resets, QUICK_WAYS)


func test_a_new_game_rolls_again() -> void:
	await start("vault")
	var first := _rolls()
	await visit("elsewhere")
	await new_game()
	await visit("vault")
	_check_all_differ(first)


func test_reloading_the_scene_rolls_again() -> void:
	await start("vault")
	var first := _rolls()
	tree.reload_current_scene()
	await tree.scene_changed
	level = tree.current_scene
	await frames(2)
	_check_all_differ(first)


func test_a_forgotten_level_rolls_again() -> void:
	await start("vault")
	var first := _rolls()
	var container := world.get_container_id(level)
	await visit("elsewhere")
	world.forget_container(container)
	await visit("vault")
	_check_all_differ(first)


func test_a_level_rolls_anew_at_each_return() -> void:
	await start("vault")
	var layouts := {}
	for lap in 4:
		layouts[level.layout] = true
		await leave_and_return("vault")
	check_eq(layouts.size(), 4)


func test_continuing_gives_the_level_its_rolls_once() -> void:
	await start("vault")
	var saved := [level.layout, at("Pillar").position]
	await save_game()
	await start_over()
	await prepare()
	await continue_game()
	check_eq([level.layout, at("Pillar").position], saved)
	await leave_and_return("vault")
	check(level.layout != saved[0], "the next visit is a new floor")


func test_a_first_visit_rolls_what_it_would_without_wsrf() -> void:
	await prepare()
	var seen := []
	for is_plain in [true, false]:
		level = build("vault")
		if is_plain:
			level.find_children("Wsrf*").map(func(marker): marker.free())
		seed(7)
		await enter(level)
		seen.append([_rolls(), level.layout, randi()])
		level.free()
	randomize()
	check_eq(seen[1], seen[0])


func test_play_does_not_roll_the_same_after_each_return() -> void:
	await start("vault")
	var next := {}
	for lap in 4:
		await leave_and_return("vault")
		next[randi()] = true
	check_eq(next.size(), 4)


func test_values_from_a_clock_an_initialiser_or_a_generator_come_back_as_saved() -> void:
	await check_each_way("observatory", func(): note(_readings()), _check_readings, LOADS)


func test_such_values_are_in_the_next_save_too() -> void:
	await check_each_way("observatory", func(): note(_readings()), _check_twice, QUICK_LOADS)


func test_rolled_children_stay_rolled() -> void:
	await check_each_way("fair", _buy_from.bind("Placed"), _check_the_wares)


func test_a_roll_after_a_short_wait_stays_rolled() -> void:
	await check_each_way("stall", _note_the_price, _check_the_price)


func test_what_a_lasting_spawn_of_the_level_rolled_stays_rolled() -> void:
	await check_each_way("caravan", _buy_from.bind("Merchant"), _check_the_wares)


func _rolls() -> Array:
	return SAFES.map(func(path): return at(path).rolls())


func _check_rolls(way: String) -> void:
	check_eq(_rolls(), noted(), way)


func _take_the_facts() -> void:
	note(bus.facts)
	bus.facts.clear()


func _check_facts(way: String) -> void:
	check_eq(bus.facts, noted(), way)


func _check_rolls_after_resets(way: String) -> void:
	at("Bandit").code = 0
	await kill(["Barrel"])
	await rest_cleanly()
	_check_rolls(way)


func _check_all_differ(first: Array) -> void:
	for index in SAFES.size():
		check(_rolls()[index][0] != first[index][0], SAFES[index])


func _readings() -> Array:
	return ["luck", "built_at", "drawn"].map(func(it): return values(["Dial", "Gear"], it))


func _check_readings(way: String) -> void:
	check_eq(_readings(), noted(), way)


func _check_twice(way: String) -> void:
	await save_game()
	await continue_game()
	_check_readings(way)


func _wares_of(path: String) -> Array:
	var places := at(path + "/Wares").get_children().map(func(ware): return ware.position.x)
	return [path, places]


func _buy_from(path: String) -> void:
	at(path + "/Wares").get_child(0).free()
	note(_wares_of(path))


func _check_the_wares(way: String) -> void:
	check_eq(_wares_of(noted()[0]), noted(), way)


func _note_the_price() -> void:
	await seconds(0.3)
	note(at("Haggler").price)


func _check_the_price(way: String) -> void:
	await seconds(0.3)
	check_eq(at("Haggler").price, noted(), way)
