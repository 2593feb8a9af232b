extends "res://suites/reset/fixtures/world_test.gd"
## A call from another thread is refused, never a crash.


func test_every_request_from_a_thread_is_a_refusal() -> void:
	var rat := place("Rat")
	await start()
	var bytes := world.export_persistent_snapshot(true)
	disturb(rat)
	var requests := [
		world.reset_world.bind("Rest"),
		world.reset_world_region.bind("Default", "Rest"),
		world.reset_world_region_in_context.bind("Default", "Rest", rat),
		world.request_reset.bind(make_request()),
		world.import_persistent_snapshot.bind(bytes),
		world.load_from_file.bind("user://threads.save"),
		world.clear_session,
	]
	for request: Callable in requests:
		check_refused(_refused_in_a_thread(request), "thread")
	await frames(2)
	check_disturbed(rat)
	check_counts(rest(), {"restored": 1})


func test_every_other_subsystem_call_from_a_thread_is_an_error_and_changes_nothing() -> void:
	var rat := place("Rat")
	var rock := add_part("Rock")
	await start()
	var id := id_of(rat)
	var calls := [
		world.explain_reset.bind(id, make_request()),
		world.register_actor.bind(rock),
		world.unregister_actor.bind(id),
		world.forget_container.bind(world.get_container_id(level)),
		world.shift_baselines.bind(Vector3.ONE),
		world.get_stable_id.bind(rat),
		world.find_loaded_actor.bind(id),
		world.get_actor_presence.bind(id),
		world.get_actor_ids,
		world.get_record_info.bind(id),
		world.get_container_id.bind(rat),
		world.get_reset_operation_state,
		world.export_persistent_snapshot,
		world.save_to_file.bind("user://threads.save"),
		world.register_capturer_provider.bind(WsrfCapturerProvider.new()),
	]
	calls.map(_refused_in_a_thread)
	check(not FileAccess.file_exists("user://threads.save"))
	check_counts(rest(), {"restored": 1})
	check_restored(rat)


func test_state_node_calls_from_a_thread_are_errors_and_change_nothing() -> void:
	var gem := place("Gem", ONE_SHOT)
	await start()
	var state := state_of(gem)
	var before := info(gem)
	var calls := [
		state.get_stable_id,
		state.is_consumed,
		state.consume,
		state.capture_baseline,
		state.set_region_membership.bind(PackedStringArray(["Roof"])),
	]
	calls.map(_refused_in_a_thread)
	await frames(2)
	check_eq(info(gem), before)


func test_thread_is_refused_rather_than_queued_during_a_reset() -> void:
	place("Rat")
	await start()
	journal.on("Rat:restore", func(): check_refused(_refused_in_a_thread(rest), "thread"))
	check_counts(rest(), {"restored": 1})
	await frames()
	check_eq(journal.lines.count("world_started"), 1)


func test_level_may_be_instantiated_and_freed_in_a_thread() -> void:
	var scene: PackedScene = load(CELLAR)
	_in_a_thread(func(): scene.instantiate().free())
	await enter(_in_a_thread(scene.instantiate))
	check_counts(rest(), {"restored": 7})


func _in_a_thread(action: Callable) -> Variant:
	var thread := Thread.new()
	thread.start(action)
	return thread.wait_to_finish()


func _refused_in_a_thread(action: Callable) -> Variant:
	return check_logs(_in_a_thread.bind(action), "thread", action.get_method())
