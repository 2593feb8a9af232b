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


func test_an_outsider_that_awaits_an_ended_tween_goes_on() -> void:
	await open_one()
	var ended := []
	actor().slide_held()
	_note_end(actor().held.finished, ended)
	await frames(10)
	rest()
	await frames(2)
	check_eq(ended, [true])
	await seconds(2.0)
	check_eq(ended, [true], "only once")
	check_progress("One", false, 0)


func test_a_chain_is_ended_whole_and_an_outsider_that_awaits_it_goes_on() -> void:
	await open_one()
	var ended := []
	var watch := func():
		await actor().combo()
		ended.append(true)
	watch.call()
	await frames(10)
	rest()
	check_eq(ended, [true])
	await seconds(4.0)
	check_progress("One", false, 0)


func test_a_busy_actor_counts_as_changed() -> void:
	await open({"Busy": {}, "Idle": {}})
	for name: String in _cast:
		var policy := WsrfResetPolicy.new()
		policy.recreate = WsrfResetPolicy.RECREATE_IF_CHANGED
		state_of(actor(name)).reset_policy = policy
	var ended := []
	actor("Busy").create_tween().tween_callback(ended.append.bind(true)).set_delay(1.0)
	var request := WsrfResetRequest.new()
	request.reason = WsrfTags.REST
	check_has(WorldStateSubsystem.explain_reset(id_of(actor("Busy")), request), "respawned")
	var report := rest()
	check_eq([report.respawned, report.restored], [1, 1])
	await seconds(2.0)
	check_eq(ended, [], "the action ended with its nodes")


func test_only_the_tweens_of_the_selected_actors_are_ended() -> void:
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


func test_an_actor_that_was_about_to_free_itself_is_restored_in_place() -> void:
	await open({"vanish": {}, "die": {}, "die_by_method_key": {}})
	for action: String in _cast:
		actor(action).call(action)
	await frames(10)
	check_eq(rest().restored, 3)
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


func test_an_actor_that_a_finishing_action_spawns_is_reset_too() -> void:
	await open_one("boss_until_defeated")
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


func test_an_action_that_starts_during_a_reset_with_a_budget_is_spared() -> void:
	await open({"First": {}, "Second": {}})
	var request := WsrfResetRequest.new()
	request.reason = WsrfTags.REST
	request.frame_budget_ms = 0.000001
	var report := WorldStateSubsystem.request_reset(request)
	check(report.is_pending())
	actor("Second").slide()
	await report.completed
	await seconds(2.0)
	check_progress("Second", false, 1)


func _note_end(cue: Signal, ended: Array) -> void:
	await cue
	ended.append(true)
