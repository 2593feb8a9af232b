extends "fixtures/world_test.gd"
## The current scene as a level: changing it, and reloading it.


func test_current_scene_is_a_level_without_a_marker() -> void:
	var town := await _wrecked_town()
	var guard := id_at(town, "Guard")
	await change_scene("dungeon")
	check_presence(guard, WsrfSubsystem.PRESENCE_STREAMED_OUT)
	town = await change_scene("town")
	check_eq(id_at(town, "Guard"), guard)
	_check_wrecked(town)


func test_reset_in_another_scene_is_pending_for_the_one_that_left() -> void:
	await _wrecked_town()
	await change_scene("dungeon")
	check_counts(rest(), {"restored": 4, "pending_restore": 2})
	_check_restarted(await change_scene("town"))


func test_scene_made_current_in_the_frame_it_enters_has_the_same_ids() -> void:
	var town := await _wrecked_town()
	var guard := id_at(town, "Guard")
	await close(await change_scene("dungeon"))
	town = build("town")
	tree.root.add_child(town)
	tree.current_scene = town
	await frames()
	check_eq(id_at(town, "Guard"), guard)
	_check_wrecked(town)


func test_state_is_back_before_the_first_tick_of_a_new_current_scene() -> void:
	await _wrecked_town()
	await change_scene("dungeon")
	var town := build("town")
	var probe := FirstTick.new()
	probe.look = func(): return [town.get_node("Guard").health, town.has_node("Dog")]
	town.add_child(probe)
	tree.change_scene_to_node(town)
	await physics_frames(4)
	check_eq(probe.seen.get("process"), [7, false])
	check_eq(probe.seen.get("physics"), [7, false])


func test_reload_restarts_only_the_resettable_records() -> void:
	await _wrecked_town()
	_check_restarted(await _reload())


func test_changing_to_the_same_file_is_a_reload() -> void:
	await _wrecked_town()
	_check_restarted(await change_scene("town"))


func test_reload_restarts_the_levels_that_left_with_the_scene() -> void:
	var town := await change_scene("town")
	var inside := spawn(town, "dungeon")
	await frames()
	change(inside.get_node("Rat"))
	change(inside.get_node("Gate"))
	inside = spawn(await _reload(), "dungeon")
	await frames()
	check_authored(inside.get_node("Rat"), 1)
	check_changed(inside.get_node("Gate"))


func test_reload_leaves_a_level_that_was_already_away() -> void:
	var town := await change_scene("town")
	var inside := spawn(town, "dungeon")
	await frames()
	change(inside.get_node("Rat"))
	await close(inside)
	inside = spawn(await _reload(), "dungeon")
	await frames()
	check_changed(inside.get_node("Rat"))


func test_reload_leaves_a_level_that_stays_loaded() -> void:
	await change_scene("town")
	var beside := await open()
	change(beside.get_node("Rat"))
	await _reload()
	check_changed(beside.get_node("Rat"))


func test_checkpoint_imported_just_before_a_reload_wins() -> void:
	await _wrecked_town()
	var checkpoint := world.export_persistent_snapshot(true)
	rest()
	await frames()
	world.import_persistent_snapshot(checkpoint)
	_check_wrecked(await _reload())


func test_checkpoint_imported_after_the_old_copy_left_wins() -> void:
	await _wrecked_town()
	var checkpoint := world.export_persistent_snapshot(true)
	rest()
	await frames()
	tree.reload_current_scene()
	world.import_persistent_snapshot(checkpoint)
	_check_wrecked(await next_scene())


func test_checkpoint_imported_in_an_earlier_frame_does_not_stop_the_restart() -> void:
	await _wrecked_town()
	world.import_persistent_snapshot(world.export_persistent_snapshot(true))
	await frames(2)
	_check_restarted(await _reload())


func test_snapshot_that_does_not_cover_resettables_does_not_stop_the_restart() -> void:
	await _wrecked_town()
	world.import_persistent_snapshot(world.export_persistent_snapshot())
	_check_restarted(await _reload())


func test_actor_under_the_root_outlasts_scene_changes() -> void:
	var town := await change_scene("town")
	var player := build("mob")
	state_of(player).actor_origin = WsrfStateNode.ORIGIN_PLACED
	await enter(player)
	check(world.get_container_id(player) != world.get_container_id(town))
	change(player)
	await _reload()
	await change_scene("dungeon")
	check_changed(player)
	check_presence(id_of(player), WsrfSubsystem.PRESENCE_LOADED)
	rest()
	check_authored(player, 0)


func _reload() -> Node:
	tree.reload_current_scene()
	return await next_scene()


func _wrecked_town() -> Node:
	var town := await change_scene("town")
	change(town.get_node("Guard"))
	change(town.get_node("Bridge"))
	town.get_node("Dog").queue_free()
	await close(town.get_node("Coin"))
	return town


func _check_wrecked(town: Node) -> void:
	check_changed(town.get_node("Guard"), "Guard")
	check(not town.has_node("Dog"), "Dog stays dead")
	_check_lasting_changes(town)


func _check_restarted(town: Node) -> void:
	check_authored(town.get_node("Guard"), 1, "Guard")
	check_authored(town.get_node_or_null("Dog"), 2, "Dog")
	_check_lasting_changes(town)


func _check_lasting_changes(town: Node) -> void:
	check_changed(town.get_node("Bridge"), "Bridge")
	check(not town.has_node("Coin"), "Coin stays taken")
