extends "fixtures/game_test.gd"
## What play changed is written, and the rest follows the set-up that has just run.

const GIVERS := ["Giver", "Scout"]
const HEROES := ["Hero", "Hero3D"]
const COMEBACKS := RETURNS + SAVED_ELSEWHERE


func test_a_quest_giver_says_what_his_ready_chooses_now() -> void:
	await check_each_way("village", _push_them_and_find_ore, _check_they_thank, COMEBACKS)


func test_a_line_that_play_changed_outlasts_another_choice_of_ready() -> void:
	await check_each_way("village", _anger_them_and_find_ore, _check_they_are_angry, QUICK_WAYS)


func test_a_reset_after_a_return_gives_the_new_choice() -> void:
	await check_each_way("village", _anger_them_and_find_ore, _check_a_rest_calms_one, COMEBACKS)


func test_a_respawned_actor_says_what_its_ready_chooses_now() -> void:
	await start("village")
	await kill(["Scout"])
	bus.facts.ore = true
	for lap in 2:
		await rest_cleanly()
		check_eq([at("Scout").line, at("Scout/Mark").visible], ["thanks", false], "lap %d" % lap)


func test_a_fog_gate_lifts_once_its_boss_has_died_elsewhere() -> void:
	for is_loaded in [false, true]:
		await start("village")
		at("Fog").knocks = 2
		await visit("elsewhere")
		game.health = 0
		if is_loaded:
			await save_game()
			await new_game()
			await continue_game()
		await visit("village")
		check_eq([at("Fog").visible, at("Fog").collision_layer, at("Fog").knocks], [false, 0, 2])
		await start_over()


func test_a_player_returns_as_he_was_left_but_where_the_level_puts_him() -> void:
	await check_each_way("village", _walk_off, _check_at_the_doorway, COMEBACKS)


func test_a_load_puts_a_player_where_he_was_saved() -> void:
	await check_each_way("village", _walk_off, _check_where_saved, LOADS)


func test_a_load_puts_a_player_who_never_moved_where_he_was_saved() -> void:
	await prepare()
	bus.facts.doorway = 90.0
	await visit("village")
	await save_game()
	bus.facts.clear()
	await continue_game()
	check_eq(values(HEROES, "position:x"), [90, 90])


func test_a_baseline_that_the_set_up_captures_counts() -> void:
	await start("village")
	_walk_off()
	bus.facts.is_checkpoint = true
	await leave_and_return("village")
	_check_at_the_doorway("the return")
	for path: String in HEROES:
		at(path).position.x = 1
	await die()
	check_eq(values(HEROES, "position:x"), [50, 50])
	check_eq(values(HEROES, "health"), [10, 10])


func _push_them_and_find_ore() -> void:
	for path: String in GIVERS:
		at(path).position.x = 40
	bus.facts.ore = true


func _check_they_thank(way: String) -> void:
	check_eq(values(GIVERS, "position:x"), [40, 40], way)
	check_eq(values(GIVERS, "line"), ["thanks", "thanks"], way)
	check_eq(values(["Giver/Mark", "Scout/Mark"], "visible"), [false, false], way)


func _anger_them_and_find_ore() -> void:
	for path: String in GIVERS:
		at(path).line = "go away"
	bus.facts.ore = true


func _check_they_are_angry(way: String) -> void:
	check_eq(values(GIVERS, "line"), ["go away", "go away"], way)


func _check_a_rest_calms_one(way: String) -> void:
	await rest_cleanly()
	check_eq(values(GIVERS, "line"), ["go away", "thanks"], way)


func _walk_off() -> void:
	for path: String in HEROES:
		at(path).position.x = 900
		at(path).health = 3
	bus.facts.doorway = 50.0


func _check_at_the_doorway(way: String) -> void:
	check_eq([values(HEROES, "position:x"), values(HEROES, "health")], [[50, 50], [3, 3]], way)


func _check_where_saved(way: String) -> void:
	check_eq([values(HEROES, "position:x"), values(HEROES, "health")], [[900, 900], [3, 3]], way)
