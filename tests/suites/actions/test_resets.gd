extends "fixtures/action_test.gd"
## A reset or a load in the middle of an action.


func test_no_action_writes_over_an_actor_that_is_restored_in_place() -> void:
	await open_all()
	await start_all()
	check_eq(rest().restored, ACTIONS.size())
	await seconds(2.0)
	for action: String in ACTIONS:
		check_progress(action, false, 0)
		check_eq(actor(action).position.x, 0.0, action)


func test_whoever_awaits_an_action_is_resumed_before_the_reset_ends() -> void:
	await open_all()
	var ended := []
	for action: String in ["slide", "wait", "swing", "blink", "shout", "burst", "swing_by_tree"]:
		_note_end(actor(action), action, ended)
	await frames(10)
	rest()
	check_eq(ended.size(), 7, str(ended))


func test_a_chain_of_actions_is_finished_whole() -> void:
	await open_one()
	var ended := []
	_note_end(actor(), "combo", ended)
	await frames(10)
	rest()
	check_eq(ended, ["combo"])
	await seconds(2.0)
	check_progress("One", false, 0)


func test_a_busy_actor_counts_as_changed() -> void:
	await open({"Busy": {"preset": "enemy"}, "Idle": {"preset": "enemy"}})
	var ended := []
	actor("Busy").create_tween().tween_callback(ended.append.bind(true)).set_delay(1.0)
	var request := WsrfResetRequest.new()
	request.reason = WsrfTags.REST
	check_has(WorldStateSubsystem.explain_reset(id_of(actor("Busy")), request), "respawned")
	var report := rest()
	check_eq([report.respawned, report.restored], [1, 1])
	await seconds(2.0)
	check_eq(ended, [], "the action ended with its nodes")


func test_only_the_tweens_of_the_selected_actors_are_finished() -> void:
	await open({"Reset": {}, "Kept": {"preset": "persistent"}})
	var outsider := Node2D.new()
	outsider.name = "Look"
	level.add_child(outsider)
	var tween := outsider.create_tween()
	tween.tween_interval(1.0)
	actor("Kept").flash()
	actor("Reset").flash()
	await frames(10)
	rest()
	await frames(2)
	check(tween.is_running(), "a namesake's tween plays on")
	check(actor("Kept/Look").modulate.g < 0.5, "another actor's tween plays on")
	check_eq(actor("Reset/Look").modulate, Color.WHITE)


func test_the_game_does_not_notice_the_search_for_a_tweens_node() -> void:
	await open_one()
	var heard := []
	actor().flash()
	actor("One/Look").renamed.connect(heard.append.bind("renamed"))
	tree.node_renamed.connect(func(node): heard.append(node))
	rest()
	check_eq(heard, [])
	check_eq(actor().get_node("%Look").name, &"Look")


func test_the_tween_that_asks_for_the_reset_plays_on() -> void:
	for preset in ["", "enemy"]:
		_level_key += "-again"
		await open_one(preset)
		var story := []
		var tween := actor().create_tween()
		tween.tween_callback(func(): story.append(rest().restored)).set_delay(0.1)
		tween.tween_callback(story.append.bind("faded in")).set_delay(1.0)
		await seconds(0.5)
		check_eq(story, [1], preset)
		await seconds(1.0)
		check_eq(story, [1, "faded in"], preset)
		level.free()


func test_a_paused_tween_is_left_alone() -> void:
	await open_one("enemy")
	var tween := actor().create_tween()
	tween.tween_interval(1.0)
	tween.pause()
	check_eq(rest().restored, 1)
	check_eq(tween.get_loops_left(), 1)


func test_an_actor_that_frees_itself_as_it_finishes_respawns() -> void:
	await open({"vanish": {}, "die": {}, "die_by_method_key": {}})
	for action: String in _cast:
		actor(action).call(action)
	await frames(10)
	check_eq(rest().respawned, 3)
	await seconds(2.0)
	for action: String in _cast:
		check_progress(action, false, 0)


func test_a_reset_does_not_undo_the_death_of_a_boss() -> void:
	await open_one("boss_until_defeated")
	var id := id_of(actor())
	actor().die()
	await frames(10)
	rest()
	await frames(2)
	check(actor() == null, "it is gone")
	check(WorldStateSubsystem.get_record_info(id).consumed, "it is consumed")


func test_an_actor_that_an_action_spawns_is_reset_too() -> void:
	await open_one()
	var spawn := func(): level.add_child(PERFORMER.instantiate(), true)
	actor().create_tween().tween_callback(spawn).set_delay(1.0)
	check_eq(rest().removed, 1)


func test_a_load_brings_back_a_pickup_that_was_being_taken() -> void:
	await open({"Key": {"preset": "unique_pickup"}, "Lift": {"preset": "persistent"}})
	var id := id_of(actor("Key"))
	var saved := WorldStateSubsystem.export_persistent_snapshot()
	actor("Key").vanish()
	actor("Lift").slide()
	await frames(10)
	check(WorldStateSubsystem.import_persistent_snapshot(saved).was_successful())
	await seconds(2.0)
	check_progress("Key", false, 0)
	check_progress("Lift", false, 0)
	check(not WorldStateSubsystem.get_record_info(id).consumed, "it can be taken again")


func test_an_action_that_starts_during_a_reset_with_a_budget_is_finished_too() -> void:
	await open({"First": {}, "Second": {}})
	var request := WsrfResetRequest.new()
	request.reason = WsrfTags.REST
	request.frame_budget_ms = 0.000001
	var report := WorldStateSubsystem.request_reset(request)
	check(report.is_pending())
	actor("Second").slide()
	await report.completed
	await seconds(2.0)
	check_progress("Second", false, 0)


func _note_end(performer: Node, action: String, ended: Array) -> void:
	await performer.call(action)
	ended.append(action)
