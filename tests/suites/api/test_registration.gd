extends "res://suites/reset/fixtures/world_test.gd"
## Becoming an actor, and ceasing to be one.


func test_any_node_class_can_be_an_actor() -> void:
	var actors := []
	for type in ["Node", "Node2D", "Node3D", "Control"]:
		actors.append(place(type, {}, level, ClassDB.instantiate(type)))
	await start()
	for actor: Node in actors:
		actor.process_mode = Node.PROCESS_MODE_DISABLED
	check_counts(rest(), {"restored": 4})
	for actor: Node in actors:
		check_eq(actor.process_mode, Node.PROCESS_MODE_INHERIT, actor.name)


func test_state_node_and_subsystem_agree_on_the_actor() -> void:
	var rat := place("Rat")
	await start()
	check_eq(state_of(rat).get_actor(), rat)
	check_eq(state_of(rat).get_stable_id(), id_of(rat))
	check_eq(world.find_loaded_actor(id_of(rat)), rat)


func test_node_that_is_no_actor_has_no_stable_id() -> void:
	var tail := add_part("Tail", place("Rat"))
	await start()
	check_eq([id_of(tail), id_of(level)], ["", ""])


func test_components_stop_at_another_actor() -> void:
	var crate := place("Crate")
	var hinge := add_part("Hinge", add_part("Lid", crate))
	var coin := place("Coin", UNSELECTED, hinge)
	var shine := add_part("Shine", coin)
	await start()
	for node: Node3D in [hinge, coin, shine]:
		node.position = AWAY
	check_counts(rest(), {"restored": 1})
	check_eq([hinge.position, coin.position, shine.position], [Vector3.ZERO, AWAY, AWAY])


func test_record_info_describes_the_actor() -> void:
	var rat := place("Rat", PERSISTENT.merged({"regions": ["Keep"]}), add_part("Cellar"))
	await start()
	var expected := {
		"stable_id": id_of(rat),
		"container_id": world.get_container_id(level),
		"presence": WsrfSubsystem.PRESENCE_LOADED,
		"actor_origin": WsrfStateNode.ORIGIN_PLACED,
		"regions": ["Keep"],
		"persistence_mode": WsrfResetPolicy.MODE_PERSISTENT,
		"destroyed": false,
		"consumed": false,
		"pending_restore": false,
	}
	for key: String in expected:
		check_eq(info(rat).get(key), expected[key], key)
	check_has(info(rat).path, "Cellar/Rat")


func test_record_outlives_its_node() -> void:
	var rat := place("Rat")
	await start()
	var record := world.get_record_info(await kill(rat))
	check_eq([record.destroyed, record.presence], [true, WsrfSubsystem.PRESENCE_DESTROYED])
	check_has(record.path, "Rat")


func test_register_actor_adds_a_state_node_and_takes_the_baseline_now() -> void:
	var rock := add_part("Rock", level, Probe.new())
	await start()
	rock.position = HOME
	var id := world.register_actor(rock)
	disturb(rock)
	await frames()
	check(is_uuid(id))
	check_eq(state_of(rock).get_stable_id(), id)
	check_counts(rest(), {"restored": 1})
	check_restored(rock)


func test_registered_actor_respawns_as_an_actor() -> void:
	var rock := add_part("Rock")
	await start()
	var id := world.register_actor(rock)
	await kill(rock)
	check_counts(rest(), {"respawned": 1})
	check_eq(id_of(level.get_node("Rock")), id)
	check_eq(level.get_node("Rock").get_child_count(true), 1)


func test_registering_twice_gives_one_record_and_one_state_node() -> void:
	var rat := place("Rat")
	await start()
	var id := id_of(rat)
	check_eq([world.register_actor(rat), world.register_actor(rat)], [id, id])
	check_eq(world.get_actor_ids(), [id])
	check_eq(rat.get_child_count(true), 1)


func test_actor_can_register_itself_in_ready() -> void:
	var rock := add_part("Rock", level, Probe.new())
	rock.position = HOME
	journal.on("Rock:ready", func(): world.register_actor(rock))
	await start()
	disturb(rock)
	check_counts(rest(), {"restored": 1})
	check_restored(rock)


func test_options_set_regions_priority_and_origin() -> void:
	place("Guard", {"regions": ["Keep"]})
	await start()
	var options := WsrfRegistrationOptions.new()
	options.regions = ["Keep"]
	options.reset_priority = -1
	options.actor_origin = WsrfStateNode.ORIGIN_PLACED
	var rock := _add_plain("Rock")
	world.register_actor(rock, options)
	check_eq(info(rock).actor_origin, WsrfStateNode.ORIGIN_PLACED)
	check_counts(rest_in("Keep"), {"restored": 2})
	check_eq(journal.who("restore"), ["Rock", "Guard"])


func test_options_id_works_as_wsrf_id() -> void:
	await start()
	var by_metadata := await kill(spawn("Stain", {"wsrf_id": "stain"}))
	var options := WsrfRegistrationOptions.new()
	options.id = "stain"
	check_eq(world.register_actor(_add_plain("Other"), options), by_metadata)


func test_options_policy_wins_over_the_state_nodes() -> void:
	var rat := place("Rat", PERSISTENT)
	await start()
	var options := WsrfRegistrationOptions.new()
	options.policy = WsrfResetPolicy.new()
	world.register_actor(rat, options)
	check_counts(rest(), {"restored": 1})


func test_options_without_a_policy_leave_the_state_nodes() -> void:
	var rat := place("Rat", PERSISTENT)
	await start()
	world.register_actor(rat, WsrfRegistrationOptions.new())
	check_eq(info(rat).persistence_mode, WsrfResetPolicy.MODE_PERSISTENT)


func test_unregister_drops_the_record_and_leaves_the_node() -> void:
	var rat := place("Rat")
	await start()
	var id := id_of(rat)
	disturb(rat)
	check_eq([world.unregister_actor(id), world.unregister_actor(id)], [true, false])
	check_presence(id, WsrfSubsystem.PRESENCE_UNKNOWN)
	check_counts(rest())
	check_disturbed(rat)


func test_unregistered_actor_can_be_registered_again() -> void:
	var rat := place("Rat")
	await start()
	var id := id_of(rat)
	world.unregister_actor(id)
	disturb(rat)
	check_eq(world.register_actor(rat), id)
	check_counts(rest(), {"restored": 1})
	check_disturbed(rat)


func test_unregistered_actor_registers_afresh_when_next_loaded() -> void:
	var cellar := await load_level(CELLAR)
	var id := await kill(cellar.get_node("Rat1"))
	await kill(cellar.get_node("Rat2"))
	check(world.unregister_actor(id))
	cellar.free()
	cellar = await load_level(CELLAR)
	check_presence(id, WsrfSubsystem.PRESENCE_LOADED)
	check(not cellar.has_node("Rat2"), "the other record is kept")


func test_forget_container_drops_a_whole_level_and_no_other() -> void:
	var bat := place("Bat")
	await start()
	var cellar := await load_level(CELLAR)
	var container := world.get_container_id(cellar)
	var id := await kill(cellar.get_node("Rat1"))
	cellar.free()
	check_eq([world.forget_container(container), world.forget_container(container)], [true, false])
	check_eq(world.get_actor_ids(), [id_of(bat)])
	await load_level(CELLAR)
	check_presence(id, WsrfSubsystem.PRESENCE_LOADED)


func test_capture_baseline_makes_the_present_state_the_baseline() -> void:
	var rat := place("Rat")
	await start()
	disturb(rat)
	rat.vault.state = {"gold": 9}
	state_of(rat).capture_baseline()
	var id := await kill(rat)
	rest()
	check_disturbed(world.find_loaded_actor(id))
	check_eq(world.find_loaded_actor(id).vault.state, {"gold": 9})


func test_consume_removes_the_actor_unless_told_not_to() -> void:
	var gem := place("Gem", ONE_SHOT)
	var chest := place("Chest", ONE_SHOT)
	await start()
	var id := id_of(gem)
	check(not state_of(chest).is_consumed())
	state_of(gem).consume()
	state_of(chest).consume(false)
	await frames(2)
	check(not is_instance_valid(gem) and world.get_record_info(id).consumed)
	check(chest.is_inside_tree() and state_of(chest).is_consumed())


func _add_plain(name: String) -> Node:
	var node := Probe.new()
	node.name = name
	level.add_child(node)
	return node
