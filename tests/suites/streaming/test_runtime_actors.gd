extends "fixtures/world_test.gd"
## What becomes of spawned actors when their level leaves.


func test_resettable_runtime_actor_leaves_with_its_level() -> void:
	var level := await open()
	var id := await _drop(level, "mob")
	level = await reopen(level)
	check_presence(id, WsrfSubsystem.PRESENCE_UNKNOWN)
	check(not level.has_node("Mob"))


func test_persistent_and_one_shot_ones_are_recreated_under_their_parent() -> void:
	var level := await open()
	var ids := []
	for scene in ["lasting", "relic"]:
		ids.append(await _drop(level.get_node("Shelf"), scene))
	for trip in 2:
		await close(level)
		check_presence(ids[0], WsrfSubsystem.PRESENCE_STREAMED_OUT)
		rest()
		level = await open()
		for id in ids:
			check_changed(world.find_loaded_actor(id), "trip %d" % trip)
			check_eq(nodes_of(id).map(func(node): return node.get_parent().name), ["Shelf"])
			check_eq(info(id).actor_origin, WsrfStateNode.ORIGIN_RUNTIME_SPAWNED)


func test_recreated_actor_is_there_before_the_first_tick() -> void:
	var old := await open()
	var id := await _drop(old, "lasting")
	await close(old)
	var level := build("dungeon")
	var probe := FirstTick.new()
	probe.look = func(): return nodes_of(id).size()
	level.add_child(probe)
	await enter(level)
	await physics_frames(2)
	check_eq([probe.seen.process, probe.seen.physics], [1, 1])


func test_policy_given_at_registration_makes_it_last() -> void:
	var level := await open()
	var options := WsrfRegistrationOptions.new()
	options.policy = policy({"persistence_mode": WsrfResetPolicy.MODE_PERSISTENT})
	var actor := spawn(level, "mob")
	var id := world.register_actor(actor, options)
	change(actor)
	level = await reopen(level)
	rest()
	check_changed(world.find_loaded_actor(id))


func test_freed_one_without_an_id_is_forgotten() -> void:
	var level := await open()
	var id := await _drop(level, "lasting")
	await close(world.find_loaded_actor(id))
	check_presence(id, WsrfSubsystem.PRESENCE_UNKNOWN)
	level = await reopen(level)
	check(not level.has_node("Lasting"))


func test_node_spawned_with_its_id_as_the_level_returns_takes_the_record_over() -> void:
	var old := await open()
	var id := await _drop(old, "lasting", "stain")
	await close(old)
	var level := build("dungeon")
	tree.root.add_child(level)
	var again := spawn(level, "lasting", "stain")
	await frames()
	check_eq(nodes_of(id), [again])
	check_changed(again)


func test_node_spawned_with_its_id_later_takes_over_from_the_recreated_one() -> void:
	var level := await open()
	var id := await _drop(level, "lasting", "stain")
	level = await reopen(level)
	var again := spawn(level, "lasting", "stain")
	await frames(2)
	check_eq(nodes_of(id), [again])
	check_eq(world.get_actor_ids().size(), 9)
	check_changed(again)


func test_node_spawned_with_the_id_of_a_dead_record_is_removed() -> void:
	var level := await open()
	var id := await _drop(level, "relic", "boss drop")
	await close(world.find_loaded_actor(id))
	check(info(id).consumed)
	for trip in 2:
		var again := spawn(level, "relic", "boss drop")
		await frames(2)
		check(not is_instance_valid(again), "removed after %d trips" % trip)
		level = await reopen(level)
		check_eq(nodes_of(id), [])


func test_same_id_in_another_level_is_another_actor() -> void:
	var north := await open("dungeon", "north")
	var south := await open("dungeon", "south")
	var id := await _drop(north, "relic", "drop")
	await close(world.find_loaded_actor(id))
	var other := await _drop(south, "relic", "drop")
	check(other != id)
	check_changed(world.find_loaded_actor(other))


func _drop(parent: Node, scene: String, wsrf_id := "") -> String:
	var actor := spawn(parent, scene, wsrf_id)
	await frames()
	change(actor)
	return id_of(actor)
