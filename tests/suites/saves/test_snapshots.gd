extends "fixtures/save_test.gd"
## What a snapshot holds, and what importing one replaces.


func test_import_into_a_live_level_brings_the_progress_back() -> void:
	var save := await _save_and_quit()
	var level := await open()
	check_eq(import_ok(save).warnings, [])
	check_progress(level)
	check_no_fight(level)


func test_import_before_any_level_is_applied_when_it_loads() -> void:
	import_ok(await _save_and_quit())
	var level := await open()
	check_progress(level)
	check_no_fight(level)


func test_import_in_the_frame_the_level_enters_comes_after_its_first_baseline() -> void:
	var save := await _save_and_quit()
	var level := build("dungeon")
	tree.root.add_child(level)
	import_ok(save)
	await frames()
	check_progress(level)
	world.clear_session()
	check_no_progress(level)


func test_import_from_the_ready_of_a_level_is_applied_within_a_frame() -> void:
	var save := await _save_and_quit()
	var level := build("dungeon")
	level.ready.connect(world.import_persistent_snapshot.bind(save))
	await enter(level)
	await frames()
	check_progress(level)


func test_records_of_a_level_never_loaded_are_streamed_out_with_their_facts() -> void:
	var level := await open()
	var relic := id_at(level, "Relic")
	await play(level)
	var save := world.export_persistent_snapshot()
	await quit_game(level)
	import_ok(save)
	check_presence(relic, WsrfSubsystem.PRESENCE_STREAMED_OUT)
	check(info(relic).consumed)


func test_snapshot_holds_a_level_that_is_away() -> void:
	var level := await open()
	var container := world.get_container_id(level)
	await play(level)
	await close(level)
	var save := world.export_persistent_snapshot()
	world.forget_container(container)
	import_ok(save)
	check_progress(await open())


func test_import_leaves_resettable_actors_alone() -> void:
	var level := await open()
	var save := world.export_persistent_snapshot()
	var summon := spawn(level, "mob")
	await play(level)
	import_ok(save)
	check_fight(level)
	check_eq(summon.get_parent(), level)


func test_older_save_takes_back_later_progress() -> void:
	var level := await open()
	var save := world.export_persistent_snapshot()
	await play(level)
	import_ok(save)
	check_no_progress(level)


func test_older_save_takes_back_progress_in_a_level_that_is_away() -> void:
	var save := world.export_persistent_snapshot()
	var level := await open()
	await play(level)
	await close(level)
	import_ok(save)
	check_no_progress(await open())


func test_importing_twice_doubles_nothing() -> void:
	var level := await open()
	await play(level)
	var save := world.export_persistent_snapshot()
	var ids := world.get_actor_ids()
	import_ok(save)
	import_ok(save)
	await frames()
	check_progress(level)
	check_eq(world.get_actor_ids(), ids)


func test_loaded_save_exports_the_same_bytes() -> void:
	var save := await _save_and_quit()
	import_ok(save)
	check_eq(world.export_persistent_snapshot(), save, "before the level loads")
	await open()
	check_eq(world.export_persistent_snapshot(), save, "after")


func test_export_changes_nothing() -> void:
	var level := await open()
	await play(level)
	check_eq(world.export_persistent_snapshot(true), world.export_persistent_snapshot(true))
	check_progress(level)
	rest()
	check_no_fight(level)


func test_destroyed_persistent_actor_and_component_stay_destroyed() -> void:
	var level := await open()
	var gate := id_at(level, "Gate")
	level.get_node("Gate").queue_free()
	level.get_node("Chest/Part").queue_free()
	var save := world.export_persistent_snapshot()
	await quit_game(level)
	level = await open()
	import_ok(save)
	await frames()
	check(not level.has_node("Gate") and not level.has_node("Chest/Part"))
	check_presence(gate, WsrfSubsystem.PRESENCE_DESTROYED)


func test_import_brings_back_a_component_lost_since_the_save() -> void:
	var level := await open()
	change(level.get_node("Gate"))
	var save := world.export_persistent_snapshot()
	await close(level.get_node("Gate/Part"))
	level = await reopen(level)
	import_ok(save)
	level = await reopen(level)
	if check(level.has_node("Gate/Part")):
		check_changed(level.get_node("Gate"))


func test_detached_actor_is_stored_as_alive_and_out_of_the_tree() -> void:
	var level := await open()
	var relic := level.get_node("Relic")
	var id := id_of(relic)
	relic.health = 5
	level.remove_child(relic)
	await frames()
	var save := world.export_persistent_snapshot()
	relic.free()
	await quit_game(level)
	import_ok(save)
	level = await open()
	check_eq([level.has_node("Relic"), info(id).consumed], [false, false])
	check_presence(id, WsrfSubsystem.PRESENCE_DETACHED)


func test_runtime_actor_is_stored_whole() -> void:
	var level := await open()
	var options := WsrfRegistrationOptions.new()
	options.policy = policy({"persistence_mode": WsrfResetPolicy.MODE_ONE_SHOT})
	options.regions = PackedStringArray(["Graves"])
	var stain := spawn(level.get_node("Shelf"), "mob")
	var id := world.register_actor(stain, options)
	change(stain)
	var before := info(id)
	var save := world.export_persistent_snapshot()
	await quit_game(level)
	level = await open()
	import_ok(save)
	check_changed(world.find_loaded_actor(id))
	check_eq(nodes_of(id), [level.get_node_or_null("Shelf/Mob")])
	check_eq(info(id), before)


func test_dead_runtime_record_is_stored() -> void:
	var level := await open()
	var drop := spawn(level, "relic", "boss drop")
	await frames()
	await close(drop)
	var save := world.export_persistent_snapshot()
	await quit_game(level)
	import_ok(save)
	level = await open()
	var again := spawn(level, "relic", "boss drop")
	await frames(2)
	check(not is_instance_valid(again))


func test_clear_session_starts_a_new_game_in_a_live_level() -> void:
	var level := await open()
	await play(level)
	var summon := id_of(spawn(level, "mob"))
	var heard := listen([world.snapshot_imported])
	check(world.clear_session().was_successful())
	check_no_progress(level)
	check_no_fight(level)
	check_eq(nodes_of(summon), [])
	check_eq(heard.size(), 1)


func test_clear_session_reaches_levels_that_are_away() -> void:
	var level := await open()
	await play(level)
	await close(level)
	world.clear_session()
	level = await open()
	check_no_progress(level)
	check_no_fight(level)


func test_clear_session_drops_what_a_save_knew_of_levels_never_loaded() -> void:
	import_ok(await _save_and_quit())
	world.clear_session()
	check_no_progress(await open())


func _save_and_quit() -> PackedByteArray:
	var level := await open()
	await play(level)
	var save := world.export_persistent_snapshot()
	await quit_game(level)
	return save
