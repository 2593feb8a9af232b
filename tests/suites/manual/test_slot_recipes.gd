extends "fixtures/example_test.gd"
## The recipes for save slots, New Game+ and game updates, played through.

const Slots := preload("res://examples/recipes/slots.gd")
const NewGamePlus := preload("res://examples/recipes/new_game_plus.gd")
const Purse := preload("res://examples/purse.gd")
const ROOM := "res://examples/room.tscn"
const SETTINGS := {"autoload/Hero": "*res://examples/recipes/new_game_plus.gd"}


func test_slots_are_listed_newest_first_and_continued() -> void:
	var slots := await enter(Slots.new())
	var list: ItemList = await enter(ItemList.new())
	var room := await _change_to_room()
	check(await slots.save(1, "Gate", null))
	await kill(room.get_node("Gem"))
	check(await slots.save(2, "Vault", Image.create_empty(8, 8, false, Image.FORMAT_RGB8)))
	slots.show_slots(list)
	check_eq([list.get_item_text(0), list.get_item_text(1)], ["Vault, 0 min", "Gate, 0 min"])
	check_eq([list.get_item_icon(0) != null, list.get_item_icon(1) != null], [true, false])
	for index in [1, 0]:
		check(await slots.play(list, index))
		check_eq(tree.current_scene.has_node("Gem"), index == 1)


func test_new_game_plus_keeps_only_what_it_names() -> void:
	var hero := NewGamePlus.new()
	hero.name = "Hero"
	await enter(hero)
	await kill((await _change_to_room()).get_node("Gem"))
	hero.weapons.append("axe")
	hero.door_keys.append("crypt")
	await hero.start_next_cycle(ROOM)
	await frames(2)
	check_eq([hero.cycle, hero.weapons, hero.door_keys], [1, ["axe"], []])
	check(tree.current_scene.has_node("Gem"))
	WorldStateSubsystem.unregister_actor(id_of(hero))


func test_the_purse_of_version_1_is_migrated() -> void:
	var old := GDScript.new()
	old.source_code = "extends Node\nvar gold := 0\nvar keys := 0"
	old.reload()
	var purse := await _open_purse(old, 1)
	purse.gold = 50
	purse.keys = 2
	var save := WorldStateSubsystem.export_persistent_snapshot()
	var container := WorldStateSubsystem.get_container_id(purse)
	await leave(purse.get_parent())
	WorldStateSubsystem.forget_container(container)
	purse = await _open_purse(Purse, 3)
	check_eq(WorldStateSubsystem.import_persistent_snapshot(save).warnings, [])
	check_eq([purse.coins, purse.keys], [50, ["iron"]])


func _open_purse(script: GDScript, game_version: int) -> Node:
	ProjectSettings.set_setting("wsrf/saves/game_version", game_version)
	var level := make_level("purse")
	var purse := make_actor(level, "Purse", script.new(), "shortcut")
	await enter(level)
	return purse


func _change_to_room() -> Node:
	tree.change_scene_to_file(ROOM)
	await tree.scene_changed
	await frames()
	return tree.current_scene
