extends "res://suites/reset/fixtures/world_test.gd"
## Which loaded scene an actor belongs to.


func test_container_is_the_nearest_level() -> void:
	var cellar := add_part("Cellar", level, load(CELLAR).instantiate())
	var bat := place("Bat")
	await start()
	var inner := world.get_container_id(cellar)
	check(inner != "" and inner != world.get_container_id(level))
	check_eq(info(cellar.get_node("NestA/Pup")).container_id, inner)
	check_eq(info(bat).container_id, world.get_container_id(level))


func test_any_node_reports_the_container_it_is_in() -> void:
	var nail := add_part("Nail", add_part("Wall"))
	await start()
	check(world.get_container_id(nail) != "")
	check_eq(world.get_container_id(nail), world.get_container_id(level))


func test_levels_placed_in_a_scene_are_told_apart_by_their_place() -> void:
	var east := add_part("East", level, load(CELLAR).instantiate())
	var west := add_part("West", level, load(CELLAR).instantiate())
	await start()
	check(world.get_container_id(east) != world.get_container_id(west))
	check_counts(rest(), {"restored": 14})


func test_levels_id_follows_its_uid_when_the_file_moves() -> void:
	var uid := ResourceUID.create_id()
	ResourceUID.add_id(uid, "res://old_place.tscn")
	var before := await _container_of_scene_at("res://old_place.tscn")
	ResourceUID.set_id(uid, "res://new_place.tscn")
	check_eq(await _container_of_scene_at("res://new_place.tscn"), before)
	ResourceUID.remove_id(uid)


func test_level_without_a_uid_is_known_by_its_path() -> void:
	var first := await _container_of_scene_at("res://first.tscn")
	check_eq(await _container_of_scene_at("res://first.tscn"), first)
	check(await _container_of_scene_at("res://second.tscn") != first)


func test_scene_instance_that_code_loads_is_a_temporary_container() -> void:
	await start()
	var wave: Node = load(NEST).instantiate()
	level.add_child(wave)
	await frames()
	check(world.get_container_id(wave) != world.get_container_id(level))
	var id := await kill(wave.get_node("Pup"))
	check_counts(rest(), {"restored": 1, "respawned": 1})
	wave.free()
	check_presence(id, WsrfSubsystem.PRESENCE_UNKNOWN)
	check_eq(world.get_actor_ids(), [])


func test_two_temporary_containers_of_one_scene_do_not_collide() -> void:
	var waves := [await load_level(NEST), await load_level(NEST)]
	check(world.get_container_id(waves[0]) != world.get_container_id(waves[1]))
	check_counts(rest(), {"restored": 4})


func test_lasting_actors_in_a_temporary_container_need_no_level() -> void:
	for visit in 2:
		var wave: Node = load(NEST).instantiate()
		state_of(wave.get_node("Pup")).reset_policy = load("res://addons/wsrf/presets/chest.tres")
		await enter(wave)
		await frames()
		check_eq(wave.has_node("Pup"), visit == 0, "visit %d" % visit)
		if wave.has_node("Pup"):
			await kill(wave.get_node("Pup"))
		wave.free()
		await frames()


func test_spawned_scene_that_is_an_actor_is_no_container() -> void:
	await start()
	var rat: Node = load(RAT).instantiate()
	level.add_child(rat)
	check_eq(info(rat).container_id, world.get_container_id(level))


func test_actor_outside_every_scene_belongs_to_the_trees_root() -> void:
	var rat := spawn("Rat", {}, tree.root)
	check(info(rat).container_id != "")
	check_eq(info(rat).container_id, world.get_container_id(tree.root))
	check_eq(world.get_container_id(world), world.get_container_id(tree.root))


func test_current_scene_is_a_level() -> void:
	tree.change_scene_to_file(NEST)
	await tree.scene_changed
	var id := id_of(tree.current_scene.get_node("Pup"))
	await frames()
	tree.unload_current_scene()
	check_presence(id, WsrfSubsystem.PRESENCE_STREAMED_OUT)


func test_scene_made_current_in_the_frame_it_enters_has_the_same_ids() -> void:
	tree.change_scene_to_file(NEST)
	await tree.scene_changed
	await frames()
	var ids := world.get_actor_ids()
	var container := world.get_container_id(tree.current_scene)
	tree.unload_current_scene()
	world.forget_container(container)

	var nest: Node = load(NEST).instantiate()
	tree.root.add_child(nest)
	tree.current_scene = nest
	await frames()
	check_eq([world.get_container_id(nest), world.get_actor_ids()], [container, ids])
	check(nest.get_node("Pup").vault.id_at_ready in ids, "the id that _ready saw")
	tree.unload_current_scene()
	check_presence(ids[0], WsrfSubsystem.PRESENCE_STREAMED_OUT)


func test_level_takes_over_from_a_twin_that_is_queued_for_deletion() -> void:
	var old := await load_level(CELLAR)
	var ids := world.get_actor_ids()
	var id := id_of(old.get_node("Rat1"))
	old.queue_free()
	var fresh := await load_level(CELLAR)
	await frames()
	check_eq(world.get_actor_ids(), ids)
	check_eq(world.find_loaded_actor(id), fresh.get_node("Rat1"))


func test_second_live_copy_without_a_key_is_temporary_and_earns_a_warning() -> void:
	expect_warning("instance_key")
	var first := await load_level(CELLAR)
	var ids := world.get_actor_ids()
	var second := await load_level(CELLAR)
	check(world.get_container_id(first) != world.get_container_id(second))
	check_counts(rest(), {"restored": 14})
	second.free()
	check_eq(world.get_actor_ids(), ids)
	check_counts(rest(), {"restored": 7})


func _container_of_scene_at(path: String) -> String:
	var room := Node3D.new()
	room.scene_file_path = path
	add_part("WsrfLevel", room, WsrfLevel.new())
	await enter(room)
	var container := world.get_container_id(room)
	room.free()
	return container
