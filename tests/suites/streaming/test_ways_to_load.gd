extends "fixtures/world_test.gd"
## Rooms kept off the tree, loaded on a thread, or loaded from a placeholder.


func test_room_kept_off_the_tree_is_streamed_out_and_returns_as_it_left() -> void:
	var level := await open()
	var rat := id_at(level, "Rat")
	change(level.get_node("Rat"))
	await _shelve(level)
	check_presence(rat, WsrfSubsystem.PRESENCE_STREAMED_OUT)
	check_eq(world.find_loaded_actor(rat), null)
	await enter(level)
	check_eq(world.find_loaded_actor(rat), level.get_node("Rat"))
	check_changed(level.get_node("Rat"))


func test_kept_room_gets_its_pending_restore_and_its_dead_back() -> void:
	var level := await open()
	change(level.get_node("Rat"))
	await close(level.get_node("Crate"))
	await close(level.get_node("Shelf/Vase/Part"))
	await _shelve(level)
	check_counts(rest(), {"pending_restore": 4})
	await enter(level)
	check_authored(level.get_node("Rat"), 1, "Rat")
	check_authored(level.get_node_or_null("Crate"), 6, "Crate")
	check(level.has_node("Shelf/Vase/Part"), "an incomplete actor is recreated")


func test_kept_room_that_is_then_freed_kills_nothing() -> void:
	var level := await open()
	var relic := id_at(level, "Relic")
	change(level.get_node("Rat"))
	await _shelve(level)
	level.free()
	check(not info(relic).consumed)
	level = await open()
	check_changed(level.get_node_or_null("Rat"))
	check(level.has_node("Relic"))


func test_actor_freed_in_a_kept_room_is_destroyed_when_the_room_returns() -> void:
	var level := await open()
	var rat := id_at(level, "Rat")
	await _shelve(level)
	level.get_node("Rat").free()
	await enter(level)
	check_presence(rat, WsrfSubsystem.PRESENCE_DESTROYED)
	check_counts(rest(), {"restored": 3, "respawned": 1})


func test_kept_room_does_not_double_its_lasting_runtime_actor() -> void:
	var level := await open()
	var stain := spawn(level, "lasting")
	await frames()
	var id := id_of(stain)
	change(stain)
	await _shelve(level)
	await enter(level)
	check_eq(nodes_of(id).size(), 1)
	check_eq(world.get_actor_ids().size(), 9)
	check_changed(world.find_loaded_actor(id))


func test_reparenting_a_level_is_no_departure() -> void:
	var level := await open()
	var holder := await enter(Node3D.new())
	var summon := spawn(level, "mob")
	await frames()
	var id := id_of(summon)
	change(level.get_node("Rat"))
	level.reparent(holder)
	await frames()
	check_changed(level.get_node("Rat"))
	check_eq(world.find_loaded_actor(id), summon)
	check_counts(rest(), {"restored": 4, "removed": 1})


func test_scene_from_the_threaded_loader_returns_as_it_left() -> void:
	await _leave_changed()
	var path := scene_path("dungeon")
	check_eq(ResourceLoader.load_threaded_request(path), OK)
	while ResourceLoader.load_threaded_get_status(path) == ResourceLoader.THREAD_LOAD_IN_PROGRESS:
		await frames()
	# Godot leaks the load's token if the scene is taken before the worker has released that.
	OS.delay_msec(50)
	var level := await enter(ResourceLoader.load_threaded_get(path).instantiate())
	check_changed(level.get_node("Rat"))


func test_level_instantiated_on_a_thread_returns_as_it_left() -> void:
	await _leave_changed()
	var level := await enter(await _on_a_thread(build.bind("dungeon")))
	check_changed(level.get_node("Rat"))


func test_level_built_and_discarded_on_a_thread_touches_no_record() -> void:
	await _leave_changed()
	var before := world.export_persistent_snapshot(true)
	await _on_a_thread(func(): build("dungeon").free())
	check_eq(world.export_persistent_snapshot(true), before)


func test_placeholder_level_returns_as_it_left() -> void:
	var keep := await open("keep")
	check_eq(world.get_actor_ids().size(), 16, "a placeholder holds no actors")
	var placeholder: InstancePlaceholder = keep.get_node("Vault")
	var vault := placeholder.create_instance()
	await frames()
	var rat := id_at(vault, "Rat")
	change(vault.get_node("Rat"))
	await close(vault)
	check_presence(rat, WsrfSubsystem.PRESENCE_STREAMED_OUT)
	vault = placeholder.create_instance()
	await frames()
	check_eq(id_at(vault, "Rat"), rat)
	check_changed(vault.get_node("Rat"))
	check_authored(keep.get_node("East/Rat"), 1, "the same scene elsewhere")


func test_level_that_replaces_its_placeholder_respawns_its_actors() -> void:
	var keep := await open("keep")
	var vault: Node = keep.get_node("Vault").create_instance(true)
	await frames()
	await close(vault.get_node("Bat"))
	check_counts(rest(), {"restored": 11, "respawned": 1})
	check_eq(vault.get_node("Bat").health, 30)


func _shelve(level: Node) -> void:
	tree.root.remove_child(level)
	await frames()


func _leave_changed() -> void:
	var level := await open()
	change(level.get_node("Rat"))
	await close(level)


func _on_a_thread(work: Callable) -> Variant:
	var thread := Thread.new()
	thread.start(work)
	while thread.is_alive():
		await frames()
	return thread.wait_to_finish()
