extends "fixtures/game_test.gd"
## A save holds the game, Resettable actors included, and `on_return` has no say in a load.

const HEROES := ["Hero", "Hero3D"]
const FOES := ["Foe", "Foe3D", "Crate", "Boss"]


func test_a_plain_save_holds_the_players_and_the_enemies_as_and_where_they_were() -> void:
	await check_each_way("field", _fight, _check_fought, LOADS)


func test_a_streamed_level_comes_back_as_it_was_saved() -> void:
	is_streamed = true
	await check_each_way("field", _fight, _check_fought, LOADS)


func test_enemies_start_over_in_a_level_that_was_left_before_the_save() -> void:
	await check_each_way("field", _fight, _check_foes_are_fresh, RETURNS + SAVED_ELSEWHERE)


func test_enemies_start_over_at_the_first_return_after_a_load() -> void:
	await check_each_way("field", _fight, _return_and_check_foes_are_fresh, QUICK_LOADS)


func test_a_loaded_game_is_saved_again_as_it_is() -> void:
	await check_each_way("field", _fight, _save_again_and_check_fought, QUICK_LOADS)


func test_a_load_leaves_the_baselines_for_the_next_reset() -> void:
	await check_each_way("field", _fight, _reset_and_check_all_are_fresh, QUICK_LOADS)


func test_save_to_file_holds_resettable_actors_by_default() -> void:
	await start("field")
	_fight()
	check_eq(world.save_to_file(SAVE), OK)
	await new_game()
	await load_game()
	_check_fought("save_to_file")


func test_a_snapshot_leaves_resettable_actors_out_by_default() -> void:
	await start("field")
	_fight()
	var bytes := world.export_persistent_snapshot()
	await new_game()
	world.import_persistent_snapshot(bytes)
	check_eq(values(["Hero", "Foe", "Gate"], "health"), [10, 10, 4])


func test_a_save_can_be_told_to_leave_resettable_actors_out() -> void:
	await start("field")
	_fight()
	var options := WsrfSaveOptions.new()
	options.include_resettable = false
	await world.save_game(SAVE, options).wait()
	await continue_game()
	check_eq(values(["Hero", "Foe", "Gate"], "health"), [10, 10, 4])


func test_regions_that_play_set_come_back_and_select_the_actor() -> void:
	await check_each_way("field", _move_to_the_cellar, _check_it_is_in_the_cellar)


func test_an_older_save_and_a_new_game_take_back_the_regions_that_play_set() -> void:
	await start("field")
	var authored: Variant = _regions()
	await save_game()
	for undo: Callable in [load_game, continue_game, new_game]:
		_move_to_the_cellar()
		await undo.call()
		check_eq(_regions(), authored, undo.get_method())


func test_untouched_levels_come_back_without_a_warning() -> void:
	for scene in ["village", "vault", "barracks", "wilds", "camp", "den", "lair", "manor", "tower"]:
		await start(scene)
		await leave_and_return(scene)
		await save_game()
		await rest_cleanly()
		await continue_game()
		await start_over()


func _fight() -> void:
	for path: String in HEROES + FOES + ["Gate"]:
		at(path).health = 4
		at(path).position.x = 30


func _check_fought(way: String) -> void:
	check_eq(values(HEROES + FOES, "health"), [4, 4, 4, 4, 4, 4], way)
	check_eq(values(HEROES + FOES, "position:x"), [30, 30, 30, 30, 30, 30], way)


func _check_foes_are_fresh(way: String) -> void:
	check_eq(values(HEROES + FOES, "health"), [4, 4, 10, 10, 10, 10], way)
	check_eq(values(HEROES + FOES, "position:x"), [0, 0, 0, 0, 0, 0], way)


func _return_and_check_foes_are_fresh(way: String) -> void:
	await leave_and_return("field")
	_check_foes_are_fresh(way)


func _save_again_and_check_fought(way: String) -> void:
	await save_game()
	await continue_game()
	_check_fought(way)


func _reset_and_check_all_are_fresh(way: String) -> void:
	await rest_cleanly()
	await die()
	check_eq(values(HEROES + FOES, "health"), [10, 10, 10, 10, 10, 10], way)
	check_eq(values(HEROES + FOES, "position:x"), [0, 0, 0, 0, 0, 0], way)


func _regions() -> Variant:
	return world.get_record_info(id_of(at("Foe"))).regions


func _move_to_the_cellar() -> void:
	state_of(at("Foe")).set_region_membership(["Cellar"])


func _check_it_is_in_the_cellar(way: String) -> void:
	check_eq(_regions(), ["Cellar"], way)
	_fight()
	world.reset_world_region("Cellar", WsrfTags.REST)
	check_eq(values(["Foe", "Foe3D"], "health"), [10, 4], way)
