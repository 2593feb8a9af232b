extends "fixtures/example_test.gd"
## The recipes that need no project setting, played through.

const Bonfire := preload("res://examples/recipes/bonfire.gd")
const Chest := preload("res://examples/recipes/chest.gd")
const Death := preload("res://examples/recipes/death.gd")
const Pool := preload("res://examples/recipes/pool.gd")
const Dungeon := preload("res://examples/recipes/dungeon.gd")
const Inventory := preload("res://examples/recipes/inventory.gd")
const MONSTER := preload("res://examples/monster.tscn")
const PLAYER := preload("res://examples/recipes/player.tscn")
const ARENA := "res://examples/recipes/arena.tscn"
const SETTINGS := {"autoload/Inventory": "*res://examples/recipes/inventory.gd"}


func test_bonfire_resets_its_region_and_saves() -> void:
	var room := await open_room()
	var bonfire := await enter(Bonfire.new())
	await kill(room.get_node("Rat"))
	await kill(room.get_node("Gem"))
	check_eq(await bonfire.rest(null), OK)
	check_eq([room.has_node("Rat"), room.has_node("Gem")], [true, false])
	WorldStateSubsystem.clear_session()
	check(WorldStateSubsystem.load_from_file(bonfire.save_path).was_successful())
	check(not room.has_node("Gem"))


func test_chest_pays_once_and_stays_open() -> void:
	var chest := await _find_chest()
	check_eq([chest.loot(), chest.loot()], [50, 0])
	rest()
	await _save_and_load(chest.get_parent())
	chest = await _find_chest()
	check_near(chest.get_node("Lid").rotation_degrees.x, -80.0)
	check_eq(chest.loot(), 0)


func test_boss_heals_at_a_retry_and_stays_dead_once_beaten() -> void:
	var arena := await load_level(ARENA)
	var add := MONSTER.instantiate()
	state_of(add).reset_policy = load("res://addons/wsrf/presets/boss_add.tres")
	arena.add_child(add)
	arena.get_node("Boss").take_hit(2)
	await frames()
	arena.retry()
	await frames()
	check_eq([arena.get_node("Boss").health, is_instance_valid(add)], [3, false])

	arena.get_node("Boss").take_hit(3)
	await frames(2)
	arena.retry()
	check(not arena.has_node("Boss"), "after a reset")
	await _save_and_load(arena)
	arena = await load_level(ARENA)
	check(not arena.has_node("Boss"), "after a load")


func test_only_the_last_bloodstain_outlasts_resets_and_saves() -> void:
	var room := await open_room()
	var death := await enter(Death.new())
	room.position.x = 100
	death.die(room, Vector3(101, 0, 0), 10)
	await kill(room.get_node("Rat"))
	death.die(room, Vector3(102, 0, 0), 20)
	await frames(2)
	check(room.has_node("Rat"))
	await _save_and_load(room)
	await open_room()
	var stains := tree.get_nodes_in_group("bloodstain")
	if check_eq(stains.size(), 1):
		check_eq([stains[0].position.x, stains[0].get_meta("coins")], [2.0, 20])


func test_bloodstain_in_a_level_that_is_away_is_lost_too() -> void:
	var room := await open_room()
	var death := await enter(Death.new())
	death.die(room, Vector3.ZERO, 10)
	await leave(room)
	death.die(await enter(make_level()), Vector3.ZERO, 20)
	await open_room()
	var stains := tree.get_nodes_in_group("bloodstain")
	check_eq(stains.map(func(stain): return stain.get_meta("coins")), [20])


func test_pool_recalls_its_bullets_and_uses_them_again() -> void:
	var bullet := Node3D.new()
	var pool := await enter(Pool.new())
	pool.bullet_scene = PackedScene.new()
	pool.bullet_scene.pack(bullet)
	bullet.free()
	bullet = pool.take()
	rest()
	check(not bullet.is_inside_tree(), "after a reset")
	check_eq(pool.take(), bullet)
	check(bullet.is_inside_tree())
	WorldStateSubsystem.clear_session()
	check(not bullet.is_inside_tree(), "after an import")
	await kill(pool)
	check(not is_instance_valid(bullet))


func test_generated_monsters_are_remembered_by_seed_and_respawn() -> void:
	var dungeon := await _generate(7)
	var victim := dungeon.get_child(3)
	var id := id_of(victim)
	var place: Vector3 = victim.position
	await kill(victim)
	await leave(dungeon)
	check_eq((await _generate(8)).get_child_count(), 6, "another seed")
	check_eq((await _generate(7)).get_child_count(), 5, "the same seed")
	check_eq(rest().respawned, 1)
	check_eq(WorldStateSubsystem.find_loaded_actor(id).position, place)


func test_player_wakes_at_the_last_bonfire() -> void:
	var level := make_level()
	var player := PLAYER.instantiate()
	level.add_child(player)
	player.owner = level
	await enter(level)
	player.position.x = 5
	player.health = 40
	player.sit_at_bonfire()
	player.position.x = 9
	player.health = 0
	rest()
	check_eq(player.position.x, 9.0, "a rest leaves the player alone")
	player.die()
	check_eq([player.position.x, player.health, player.deaths], [5.0, 100, 1])


func test_inventory_is_saved_and_never_reset() -> void:
	var inventory := Inventory.new()
	inventory.name = "Inventory"
	await enter(inventory)
	inventory.items.append("key")
	rest()
	var snapshot := WorldStateSubsystem.export_persistent_snapshot()
	check_eq(inventory.items, ["key"])
	WorldStateSubsystem.clear_session()
	check_eq(inventory.items, [])
	WorldStateSubsystem.import_persistent_snapshot(snapshot)
	check_eq(inventory.items, ["key"])
	# The runner is about to free it, which never happens to a real autoload.
	WorldStateSubsystem.unregister_actor(id_of(inventory))


## Leaves WSRF knowing of the level only what a save holds.
func _save_and_load(level: Node) -> void:
	var snapshot := WorldStateSubsystem.export_persistent_snapshot()
	var container := WorldStateSubsystem.get_container_id(level)
	await leave(level)
	WorldStateSubsystem.forget_container(container)
	check(WorldStateSubsystem.import_persistent_snapshot(snapshot).was_successful())


func _find_chest() -> Node:
	var level := make_level("treasury")
	var chest := Chest.new()
	chest.add_child(Node3D.new())
	chest.get_child(0).name = "Lid"
	make_actor(level, "Chest", chest, "chest")
	await enter(level)
	return chest


func _generate(dungeon_seed: int) -> Node:
	var dungeon := Dungeon.new()
	dungeon.monster_scene = MONSTER
	dungeon.generate(dungeon_seed)
	return await enter(dungeon)
