extends "fixtures/game_test.gd"
## What a set-up spawns is matched with what was stored, so that there are never both.


func test_lasting_spawns_of_a_level_come_back_once_with_their_state() -> void:
	await check_each_way("camp", _damage_a_hut, _check_huts)


func test_spawns_that_a_level_defers_are_matched_too() -> void:
	for way: String in QUICK_WAYS:
		await prepare()
		bus.facts.is_deferred = true
		await visit("camp")
		_damage_a_hut()
		await _come_back("camp", way)
		_check_huts(way)
		await start_over()


func test_a_lasting_spawn_that_was_destroyed_stays_gone() -> void:
	await check_each_way("camp", _burn_a_hut, _check_one_hut)


func test_resettable_spawns_of_a_level_are_new_on_a_return() -> void:
	await check_each_way("camp", _hunt, _check_new_wolves, RETURNS + SAVED_ELSEWHERE)


func test_resettable_spawns_of_a_level_are_as_saved_after_a_load() -> void:
	await check_each_way("camp", _hunt, _check_hunted_wolves, LOADS)


func test_a_level_that_spawns_more_or_fewer_in_a_load_has_those_that_were_saved() -> void:
	for count in [5, 1]:
		await start("camp")
		_hunt()
		await frames()
		await save_game()
		bus.facts.wolves = count
		await continue_game()
		_check_hunted_wolves("%d wolves" % count)
		await start_over()


func test_a_larger_first_wave_does_not_refill_a_cleared_nest() -> void:
	await check_each_way("den", _clear_the_nest, _check_the_nest_is_empty)


func test_a_spawner_hears_the_deaths_of_its_first_and_later_minions() -> void:
	await check_each_way("den", func(): at("Nest").spawn(1), _check_three_deaths_count)


func test_a_level_that_makes_its_player_has_only_the_saved_one() -> void:
	await check_each_way("first_stage", _wound_the_hero, _check_one_hero, LOADS)


func test_a_load_in_the_second_stage_has_only_the_hero_who_came_from_the_first() -> void:
	var ways := ["load", "continue", "second process"]
	await check_each_way("second_stage", _come_from_the_first_stage, _check_in_both_stages, ways)


func test_a_spawn_has_what_its_spawner_gave_it_by_the_time_of_its_ready() -> void:
	await check_each_way("camp", _plant, _check_sapling, WITH_NEW_NODES + ["second process"])


func _plant() -> void:
	var sapling: Node = load(path_of("sapling")).instantiate()
	sapling.look = load(path_of("sapling"))
	sapling.planter = level
	sapling.size = 1.5
	level.add_child(sapling)
	await frames()


func _check_sapling(way: String) -> void:
	check_eq(level.get_meta("_seen", []), [true, true, 1.5, 5], way)


func _damage_a_hut() -> void:
	at("Huts").get_child(1).health = 4


func _check_huts(way: String) -> void:
	check_eq(healths_in("Huts"), [4, 10], way)


func _burn_a_hut() -> void:
	_damage_a_hut()
	at("Huts").get_child(0).die()


func _check_one_hut(way: String) -> void:
	check_eq(healths_in("Huts"), [4], way)


func _hunt() -> void:
	at("Wolves").get_child(0).die()
	at("Wolves").get_child(2).health = 4


func _check_new_wolves(way: String) -> void:
	check_eq(healths_in("Wolves"), [10, 10, 10], way)


func _check_hunted_wolves(way: String) -> void:
	check_eq(healths_in("Wolves"), [4, 10], way)


func _clear_the_nest() -> void:
	at("Wolves").get_children().map(func(wolf): wolf.die())
	bus.facts.wolves = 4


func _check_the_nest_is_empty(way: String) -> void:
	check_eq([healths_in("Wolves"), at("Nest").alive], [[], 0], way)


func _check_three_deaths_count(way: String) -> void:
	check_eq([at("Wolves").get_child_count(), at("Nest").alive], [3, 3], way)
	at("Wolves").get_children().map(func(wolf): wolf.die())
	check_eq(at("Nest").alive, 0, way)


func _heroes() -> Array:
	var is_hero := func(node): return node.scene_file_path == path_of("hero")
	return tree.root.find_children("*", "", true, false).filter(is_hero)


func _wound_the_hero() -> void:
	_heroes()[0].health = 7


func _check_one_hero(way: String) -> void:
	check_eq(_heroes().map(func(hero): return [hero.health, hero.get_parent()]), [[7, level]], way)


func _take_the_hero_to(scene: String) -> void:
	var hero: Node = _heroes()[0]
	hero.reparent(tree.root)
	hero.name = "Hero"
	await visit(scene)


func _come_from_the_first_stage() -> void:
	await visit("elsewhere")
	await new_game()
	await visit("first_stage")
	_wound_the_hero()
	await _take_the_hero_to("second_stage")
	_check_one_hero("before the save")


func _check_in_both_stages(way: String) -> void:
	_check_one_hero(way)
	await _take_the_hero_to("first_stage")
	_check_one_hero(way + ", back in the first stage")
