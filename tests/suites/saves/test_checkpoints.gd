extends "fixtures/save_test.gd"
## Snapshots that include the Resettable records.


func test_checkpoint_brings_a_fight_back() -> void:
	var level := await open()
	await play(level)
	var checkpoint := world.export_persistent_snapshot(true)
	world.clear_session()
	await frames()
	import_ok(checkpoint)
	check_fight(level)
	check_progress(level)


func test_checkpoint_revives_an_actor_in_its_saved_state() -> void:
	var level := await open()
	change(level.get_node("Rat"))
	var checkpoint := world.export_persistent_snapshot(true)
	await close(level.get_node("Rat"))
	check_eq(import_ok(checkpoint).respawned, 1)
	check_changed(level.get_node_or_null("Rat"))


func test_checkpoint_is_not_a_baseline() -> void:
	var level := await open()
	await play(level)
	level = await _through_a_new_game(level)
	check_fight(level)
	rest()
	check_no_fight(level)


func test_pending_restore_is_stored() -> void:
	var level := await open()
	var rat := id_at(level, "Rat")
	var container := world.get_container_id(level)
	await play(level)
	await close(level)
	rest()
	var checkpoint := world.export_persistent_snapshot(true)
	world.forget_container(container)
	import_ok(checkpoint)
	check(info(rat).pending_restore)
	check_no_fight(await open())


func test_checkpoint_cancels_a_later_pending_restore() -> void:
	var level := await open()
	await play(level)
	var checkpoint := world.export_persistent_snapshot(true)
	await close(level)
	rest()
	import_ok(checkpoint)
	check_fight(await open())


func test_reset_selects_imported_records_before_their_level_loads() -> void:
	var level := await open()
	await play(level)
	var checkpoint := world.export_persistent_snapshot(true)
	await quit_game(level)
	import_ok(checkpoint)
	check(world.reset_world_region("Dungeon", WsrfTags.REST).pending_restore >= 2)
	level = await open()
	check_no_fight(level)
	check_progress(level)


func test_captured_baseline_is_stored() -> void:
	var level := await open()
	change(level.get_node("Rat"))
	state_of(level.get_node("Rat")).capture_baseline()
	level.get_node("Rat").health = 1
	level = await _through_a_new_game(level)
	check_eq(level.get_node("Rat").health, 1)
	rest()
	check_changed(level.get_node("Rat"))


func test_clear_session_goes_back_to_the_first_baseline() -> void:
	var level := await open()
	change(level.get_node("Rat"))
	state_of(level.get_node("Rat")).capture_baseline()
	world.clear_session()
	check_authored(level.get_node("Rat"), 1)
	rest()
	check_authored(level.get_node("Rat"), 1, "after a reset too")


func test_runtime_actor_returns_with_its_policy_and_baseline() -> void:
	var level := await open()
	var ally := _spawn_with(level, WsrfResetPolicy.RUNTIME_RESTORE_TO_CAPTURED_STATE)
	ally.position.x = 20
	await frames()
	var id := id_of(ally)
	change(ally)
	level = await _through_a_new_game(level)
	check_changed(world.find_loaded_actor(id))
	rest()
	check_authored(world.find_loaded_actor(id), 20)


func test_runtime_actor_spawned_since_is_removed() -> void:
	var level := await open()
	var checkpoint := world.export_persistent_snapshot(true)
	var id := id_of(_spawn_with(level, WsrfResetPolicy.RUNTIME_PRESERVE))
	await frames()
	check_eq(import_ok(checkpoint).removed, 1)
	check_eq(nodes_of(id), [])


func test_ignored_runtime_actor_is_neither_stored_nor_removed() -> void:
	var level := await open()
	var before := world.export_persistent_snapshot(true)
	var bullet := _spawn_with(level, WsrfResetPolicy.RUNTIME_IGNORE)
	await frames()
	change(bullet)
	check_eq(world.export_persistent_snapshot(true), before)
	import_ok(before)
	world.clear_session()
	check_eq(bullet.get_parent(), level)
	check_changed(bullet)


func _spawn_with(level: Node, behavior: int) -> Node:
	var actor := build("mob")
	state_of(actor).reset_policy = policy({"runtime_actor_behavior": behavior})
	level.add_child(actor, true)
	return actor


func _through_a_new_game(level: Node) -> Node:
	var checkpoint := world.export_persistent_snapshot(true)
	await quit_game(level)
	import_ok(checkpoint)
	return await open()


func test_regions_set_in_play_are_saved_but_a_policy_does_not_outlast_the_run() -> void:
	var level := await open()
	var state := state_of(level.get_node("Rat"))
	state.reset_policy = policy({"reset_triggers": ["Checkpoint"]})
	state.set_region_membership(["Attic"])
	var bytes := world.export_persistent_snapshot(true)
	await quit_game(level)
	import_ok(bytes)
	var rat := (await open()).get_node("Rat")
	check_eq(info(id_of(rat)).regions, ["Attic"])
	change(rat)
	rest()
	check_authored(rat, 1)


func test_runtime_actor_that_an_import_brought_is_made_when_its_level_returns() -> void:
	var level := await open()
	var summon := spawn(level.get_node("Shelf"), "mob")
	await frames()
	change(summon)
	var bytes := world.export_persistent_snapshot(true)
	await close(level)
	import_ok(bytes)
	check_changed((await open()).get_node_or_null("Shelf/Mob"))
