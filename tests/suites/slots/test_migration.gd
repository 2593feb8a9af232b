extends "fixtures/slot_test.gd"
## `_wsrf_migrate` gets the variables that an earlier version of the game saved.

const OLD := "var gold := 0\nvar bag: Array[int] = []\nvar level := 1\nvar friend: Node\n"
const NEW := "var coins := 0\nvar bag: Array[String] = []\nvar level := 1\nvar friend: Node\n"
const MIGRATE := """
func _wsrf_migrate(values: Dictionary, from_version: int) -> Dictionary:
	Engine.get_meta("calls").append([values.duplicate(true), from_version])
	if values.has("gold"):
		values["coins"] = values["gold"]
		values.erase("gold")
	if values.has("bag") and from_version < 2:
		values["bag"] = values["bag"].map(func(id): return "item %d" % id)
	return values
"""

var _calls := []
var _level: Node
var _purse: Node


func test_a_renamed_variable_and_a_changed_type_are_migrated_once() -> void:
	var save := await _old_save()
	await _release(2, NEW + MIGRATE)
	check_eq(import_ok(save).warnings, [])
	check_eq([_purse.coins, _purse.bag, _purse.level], [50, ["item 7"], 1])
	check_eq(_calls, [[{"gold": 50, "bag": [7], "friend": _level}, 1]])
	check_eq(_purse.friend, _level)
	save = await _save_and_quit()
	await _release(2, NEW + MIGRATE)
	import_ok(save)
	check_eq([_purse.coins, _purse.bag, _calls.size()], [50, ["item 7"], 1])


func test_a_level_that_loads_several_versions_later_gets_the_version_that_saved_it() -> void:
	var save := await _old_save()
	for version in [2, 3]:
		ProjectSettings.set_setting("wsrf/saves/game_version", version)
		import_ok(save)
		save = world.export_persistent_snapshot()
	import_ok(save)
	await _release(4, NEW + MIGRATE)
	check_eq([_purse.coins, _purse.bag, _calls.size(), _calls[0][1]], [50, ["item 7"], 1, 1])


func test_a_variable_that_one_version_could_not_place_is_migrated_by_a_later_one() -> void:
	var save := await _old_save()
	await _release(2, OLD.replace("gold", "coins"))
	check_has(import_ok(save).warnings, "gold")
	_purse.level = 9
	save = await _save_and_quit()
	await _release(3, OLD.replace("gold", "coins") + MIGRATE)
	import_ok(save)
	check_eq([_purse.coins, _purse.level], [50, 9])
	check_eq(_calls.map(func(call): return call[1]), [2, 1])


func test_an_actor_that_is_dead_at_the_load_is_migrated_when_it_has_respawned() -> void:
	var save := await _old_save()
	await _release(2, NEW + MIGRATE)
	await close(_purse.get_parent())
	check_eq(import_ok(save).warnings, [])
	check_eq(_level.get_node("Hero/Purse").coins, 50)


func test_a_replaced_baseline_is_migrated_too() -> void:
	await _release(1, OLD, "")
	_purse.gold = 20
	state_of(_purse.get_parent()).capture_baseline()
	_purse.gold = 50
	var save := await _save_and_quit(true)
	await _release(2, NEW + MIGRATE, "")
	import_ok(save)
	check_eq(_purse.coins, 50)
	rest()
	check_eq(_purse.coins, 20)


func test_what_does_not_fit_is_a_warning_and_costs_only_itself() -> void:
	var save := await _old_save()
	var result := '{"coins": "many", "gems": 1, "level": 4}'
	await _release(2, NEW + "func _wsrf_migrate(_values, _from): return " + result)
	var warnings := import_ok(save).warnings
	check_has(warnings, "Purse:coins")
	check_has(warnings, "Purse:gems")
	check_eq([_purse.coins, _purse.bag, _purse.level], [0, [], 4])


func test_a_migration_that_returns_nothing_fails_the_actor_and_loses_nothing() -> void:
	var save := await _old_save()
	await _release(2, NEW + "func _wsrf_migrate(_values, _from): pass")
	expect_error("did not return a Dictionary")
	check_eq(world.import_persistent_snapshot(save).failed, 1)
	save = await _save_and_quit()
	await _release(3, NEW + MIGRATE)
	import_ok(save)
	check_eq([_purse.coins, _purse.bag], [50, ["item 7"]])


func _old_save() -> PackedByteArray:
	await _release(1, OLD)
	_purse.gold = 50
	_purse.bag.append(7)
	_purse.friend = _level
	return await _save_and_quit()


## Starts a version of the game, in which a component of the hero has that source.
func _release(version: int, source: String, preset := "shortcut") -> void:
	ProjectSettings.set_setting("wsrf/saves/game_version", version)
	Engine.set_meta("calls", _calls)
	var script := GDScript.new()
	script.source_code = "extends Node\n" + source
	script.reload()
	var hero := Node3D.new()
	_purse = script.new()
	_purse.name = "Purse"
	hero.add_child(_purse)
	_level = make_level("migration")
	make_actor(_level, "Hero", hero, preset)
	await enter(_level)


func _save_and_quit(include_resettable := false) -> PackedByteArray:
	var save := world.export_persistent_snapshot(include_resettable)
	await quit_game(_level)
	return save
