extends "res://suites/reset/fixtures/world_test.gd"
## Placed by an author, or spawned in play.

const PLACED := WsrfStateNode.ORIGIN_PLACED
const RUNTIME := WsrfStateNode.ORIGIN_RUNTIME_SPAWNED


func test_actor_with_an_owner_is_placed_and_one_without_is_runtime() -> void:
	var rat := place("Rat")
	await start()
	check_eq(info(rat).actor_origin, PLACED)
	check_eq(info(spawn("Add")).actor_origin, RUNTIME)


func test_actor_spawned_while_its_level_loads_is_runtime_unless_it_is_of_a_first_wave() -> void:
	var yard := add_part("Yard")
	var spawner := place("Spawner")
	var spawn_both := func():
		spawn("Stray", {}, yard)
		spawn("Add", {}, spawner)
	journal.on("Spawner:ready", spawn_both)
	await start()
	check_eq(info(yard.get_node("Stray")).actor_origin, RUNTIME)
	check_eq(info(spawner.get_node("Add")).actor_origin, PLACED)


func test_containers_root_is_placed() -> void:
	build("Keep", {}, level)
	await start()
	check_eq(info(level).actor_origin, PLACED)
	check_eq(info(level).container_id, world.get_container_id(level))


func test_current_scene_that_is_an_actor_is_placed() -> void:
	tree.change_scene_to_file(RAT)
	await tree.scene_changed
	await frames()
	check_eq(info(tree.current_scene).actor_origin, PLACED)
	check_counts(rest(), {"restored": 1})


func test_autoload_is_placed_in_the_roots_level_and_never_recreated() -> void:
	# The engine makes an autoload of just this: a setting, and a child of the root named after it.
	ProjectSettings.set_setting("autoload/Party", "*" + RAT)
	var party: Node = load(RAT).instantiate()
	party.name = "Party"
	state_of(party).reset_policy = load("res://addons/wsrf/presets/enemy.tres")
	await enter(party)
	check_eq(info(party).actor_origin, PLACED)
	check_eq(info(party).container_id, world.get_container_id(tree.root))
	disturb(party)
	check_counts(rest(), {"restored": 1})
	check_restored(party)
	world.unregister_actor(id_of(party))
	ProjectSettings.set_setting("autoload/Party", null)


func test_actor_that_came_inside_a_runtime_actor_is_runtime() -> void:
	await start()
	var cart := build("Cart")
	var coin := place("Coin", {}, cart)
	level.add_child(cart)
	check_eq(coin.owner, cart)
	check_eq(info(coin).actor_origin, RUNTIME)


func test_origin_can_be_declared() -> void:
	var decoy := place("Decoy", {"actor_origin": RUNTIME})
	await start()
	var wall := spawn("Wall", {"actor_origin": PLACED})
	check_eq([info(decoy).actor_origin, info(wall).actor_origin], [RUNTIME, PLACED])
	check_counts(rest(), {"restored": 1, "removed": 1})
	check(level.has_node("Wall") and not level.has_node("Decoy"))


func test_actor_that_code_placed_respawns_as_it_first_entered() -> void:
	await start()
	var wall := build("Wall", {"actor_origin": PLACED})
	wall.add_child(Marker3D.new(), true)
	level.add_child(wall)
	await frames()
	disturb(wall)
	var id := await kill(wall)
	check_presence(id, WsrfSubsystem.PRESENCE_DESTROYED)
	check_counts(rest(), {"respawned": 1})
	check_restored(world.find_loaded_actor(id))
	check(level.has_node("Wall/Marker3D"))


func test_actor_that_code_placed_has_the_same_id_when_generated_again() -> void:
	var ids := []
	for visit in 2:
		var dungeon := await enter(make_level("seed-7"))
		ids.append(id_of(spawn("Wall", {"actor_origin": PLACED}, dungeon)))
		await frames()
		dungeon.free()
	check_eq(world.get_actor_ids(), [ids[0]])
	check_eq(ids[1], ids[0])


func test_container_and_origin_stay_the_same_wherever_the_actor_is_carried() -> void:
	var key := place("Key")
	await start()
	var bag := spawn("Bag", {}, await enter(make_level()))
	var before := info(key)
	level.remove_child(key)
	key.owner = null
	await frames()
	bag.add_child(key)
	await frames()
	for fact in ["stable_id", "container_id", "actor_origin"]:
		check_eq(info(key)[fact], before[fact], fact)
	check_eq(world.get_container_id(key), before.container_id)
