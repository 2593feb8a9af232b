extends "../streaming/fixtures/world_test.gd"
## `on_return`, `MODE_UNTIL_DESTROYED` and `level_restored`.


func test_on_return_chooses_the_state_after_a_return_but_not_after_a_load() -> void:
	var recreated := WsrfResetPolicy.RECREATE_IF_CHANGED
	var cases := [
		[{}, false],
		[{"recreate": recreated}, true],
		[{"recreate": recreated, "on_return": WsrfResetPolicy.RETURN_AS_LEFT}, false],
		[{"on_return": WsrfResetPolicy.RETURN_AT_BASELINE}, true],
	]
	var level := await open()
	for case in cases:
		state_of(level.get_node("Rat")).reset_policy = policy(case[0])
		for way in [reopen, _keep_off_the_tree, _save_and_load]:
			change(level.get_node("Rat"))
			level = await way.call(level)
			var what := "%s, %s" % [case[0], way.get_method()]
			if case[1] and way != _save_and_load:
				check_authored(level.get_node("Rat"), 1, what)
			else:
				check_changed(level.get_node("Rat"), what)
			rest()


func test_enemy_that_returns_at_its_baseline_stays_dead_and_is_told_of_no_reset() -> void:
	var level := await _open_with("enemy")
	var heard := listen([world.actor_reset_started])
	level = await reopen(level)
	await close(level.get_node("Rat"))
	check(not (await reopen(level)).has_node("Rat"))
	check_eq(heard, [])


func test_boss_resets_while_it_lives_and_no_snapshot_of_progress_holds_it() -> void:
	var level := await _open_with("boss_until_defeated")
	var save := world.export_persistent_snapshot()
	change(level.get_node("Rat"))
	world.import_persistent_snapshot(save)
	check_changed(level.get_node("Rat"), "after a load")
	rest()
	check_authored(level.get_node("Rat"), 1, "after a rest")
	check(not state_of(level.get_node("Rat")).is_consumed())


func test_boss_that_the_game_frees_is_consumed_and_saved() -> void:
	var level := await _open_with("boss_until_defeated")
	var id := id_at(level, "Rat")
	var before := world.export_persistent_snapshot()
	level.get_node("Rat").queue_free()
	var after := world.export_persistent_snapshot()
	rest()
	level = await reopen(level)
	check_eq([level.has_node("Rat"), info(id).consumed], [false, true])
	world.import_persistent_snapshot(before)
	check_authored(level.get_node_or_null("Rat"), 1, "an older save brings it back")
	world.import_persistent_snapshot(after)
	check_eq([level.has_node("Rat"), info(id).consumed], [false, true], "the newer save")


func test_level_restored_comes_once_when_the_level_has_its_state() -> void:
	var level := await open()
	var id := world.get_container_id(level)
	change(level.get_node("Gate"))
	await close(level.get_node("Relic"))
	await close(level)
	level = build("dungeon")
	var seen := []
	var look := func(restored):
		seen.append([restored, level.has_node("Relic"), level.get_node("Gate").health])
	world.level_restored.connect(look)
	await enter(level)
	await frames(2)
	world.level_restored.disconnect(look)
	check_eq(seen, [[id, false, 7]])


func test_level_restored_comes_for_a_first_visit_and_not_for_a_temporary_scene() -> void:
	var heard := listen([world.level_restored])
	await change_scene("town")
	check_eq(heard.size(), 1, "the current scene")
	spawn(tree.current_scene, "wave")
	await frames(2)
	check_eq(heard.size(), 1, "a temporary container")


func _open_with(preset: String) -> Node:
	var level := build("dungeon")
	await enter(level)
	state_of(level.get_node("Rat")).reset_policy = load(
		"res://addons/wsrf/presets/%s.tres" % preset
	)
	return level


func _keep_off_the_tree(level: Node) -> Node:
	tree.root.remove_child(level)
	await frames()
	return await enter(level)


func _save_and_load(level: Node) -> Node:
	world.import_persistent_snapshot(world.export_persistent_snapshot(true))
	await frames()
	return level
