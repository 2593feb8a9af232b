extends "fixtures/game_test.gd"
## Connections are state whatever is at their ends: a timer, a plain node, a spawn or another level.


func test_a_timer_still_hands_over_the_method_that_is_bound_to_it() -> void:
	await check_each_way("tower", func(): at("Sentry").alert(), _check_it_calms_down)


func test_one_that_the_set_up_made_and_play_ended_stays_ended_until_a_reset() -> void:
	await check_each_way("tower", _stop_listening, _check_it_is_deaf_until_a_rest)


func test_one_to_a_method_of_the_engine_comes_back_deferred() -> void:
	await check_each_way("tower", _lower_the_flag_later, _check_the_flag, QUICK_WAYS)


func test_one_from_an_actor_that_play_spawned_comes_back() -> void:
	await check_each_way("tower", _watch_a_hut, _check_it_hears_the_hut)


func test_one_from_a_node_that_play_added_to_another_actor_comes_back() -> void:
	await check_each_way("tower", _watch_a_spear, _check_it_hears_the_spear, QUICK_WAYS)


func test_an_autoload_that_is_an_actor_hears_an_actor_of_the_level_again() -> void:
	await check_each_way("tower", _have_the_game_listen, _check_the_game_hears)


func test_an_enemy_that_returns_at_its_baseline_has_none_that_play_made() -> void:
	await check_each_way("tower", _have_the_foe_listen, _check_the_foe, QUICK_WAYS)


func test_one_from_another_level_is_made_again_whichever_level_returns() -> void:
	await prepare()
	var levels := {"tower": await enter(build("tower")), "yard": await enter(build("yard"))}
	levels.yard.get_node("Bell").rung.connect(levels.tower.get_node("Bell").hear)
	for scene: String in ["tower", "yard"]:
		levels[scene].queue_free()
		await frames(2)
		levels[scene] = await enter(build(scene))
		await frames()
		levels.tower.get_node("Bell").heard.clear()
		levels.yard.get_node("Bell").rung.emit()
		check_eq(levels.tower.get_node("Bell").heard.size(), 1, scene)


func _check_it_calms_down(way: String) -> void:
	check_eq(at("Sentry").mood, at("Sentry").alert, way)
	at("Sentry/Clock").timeout.emit()
	check_eq(at("Sentry").mood, at("Sentry").calm, way)


func _stop_listening() -> void:
	bus.dawned.disconnect(at("Sentry").hear)


func _check_it_is_deaf_until_a_rest(way: String) -> void:
	check(not bus.dawned.is_connected(at("Sentry").hear), way)
	await rest_cleanly()
	check(bus.dawned.is_connected(at("Sentry").hear), way + ", and a rest")


func _lower_the_flag_later() -> void:
	at("Bell").rung.connect(at("Sentry/Flag").hide, CONNECT_DEFERRED)


func _check_the_flag(way: String) -> void:
	at("Bell").rung.emit()
	check(at("Sentry/Flag").visible, way + ": not at once")
	await frames()
	check(not at("Sentry/Flag").visible, way)


func _watch_a_hut() -> void:
	level.add_child(build("hut"))
	at("Hut").rung.connect(at("Bell").hear)


func _check_it_hears_the_hut(way: String) -> void:
	at("Hut").rung.emit()
	check_eq(at("Bell").heard.size(), 1, way)


func _watch_a_spear() -> void:
	at("Sentry").add_child(build("spear"))
	at("Sentry/Spear").rung.connect(at("Bell").hear)


func _check_it_hears_the_spear(way: String) -> void:
	at("Sentry/Spear").rung.emit()
	check_eq(at("Bell").heard.size(), 1, way)


func _have_the_game_listen() -> void:
	at("Bell").rung.connect(game.hear)


func _check_the_game_hears(way: String) -> void:
	at("Bell").rung.emit()
	check_eq(game.heard.size(), 1, way)


func _have_the_foe_listen() -> void:
	at("Bell").rung.connect(at("Foe").hear)


func _check_the_foe(way: String) -> void:
	check_eq(at("Bell").rung.is_connected(at("Foe").hear), way in LOADS, way)
