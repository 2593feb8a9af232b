extends "fixtures/world_test.gd"
## Resets that select actors whose level is away.


func test_reset_marks_only_the_selected_records() -> void:
	var level := await open()
	var rat := id_at(level, "Rat")
	var gate := id_at(level, "Gate")
	await close(level)
	check(not info(rat).pending_restore)
	check_counts(rest(), {"pending_restore": 4})
	check(info(rat).pending_restore)
	check(not info(gate).pending_restore)
	check_presence(rat, WsrfSubsystem.PRESENCE_STREAMED_OUT)


func test_selected_actors_return_at_their_baseline_and_the_others_as_they_left() -> void:
	await _leave_wrecked()
	rest()
	var level := await open()
	check_authored(level.get_node("Rat"), 1, "changed")
	check_authored(level.get_node_or_null("Crate"), 6, "destroyed")
	check(level.has_node("Bat/Part"), "a lost component")
	check_changed(level.get_node("Gate"), "Persistent")
	check(not level.has_node("Relic"), "consumed")


func test_pending_restore_is_spent_by_one_return() -> void:
	await _leave_wrecked()
	rest()
	var level := await open()
	check(not info(id_at(level, "Rat")).pending_restore)
	check(not info(id_at(level, "Crate")).destroyed)
	change(level.get_node("Rat"))
	level = await reopen(level)
	check_changed(level.get_node("Rat"))


func test_reset_of_another_region_leaves_the_absent_level_alone() -> void:
	await _leave_wrecked()
	await change_scene("town")
	check_counts(world.reset_world_region("Town", WsrfTags.REST), {"restored": 2})
	var level := await open()
	check_changed(level.get_node("Rat"))


func test_started_and_completed_fire_once_on_return_however_many_resets_passed() -> void:
	await _leave_wrecked()
	var heard := listen([world.actor_reset_started, world.actor_reset_completed])
	rest()
	rest()
	check_eq(heard, [], "nothing while away")
	var level := build("dungeon")
	var state := state_of(level.get_node("Rat"))
	var local := listen([state.reset_started, state.reset_completed])
	await enter(level)
	check_eq(heard.count("actor_reset_started"), 4)
	check_eq(heard.count("actor_reset_completed"), 4)
	check_eq(local, ["reset_started", "reset_completed"])
	check_eq(level.get_node("Rat").get_meta("_calls", []), ["started", "completed"])
	check(not level.get_node("Gate").has_meta("_calls"), "not for the unselected")


func test_signals_on_return_carry_the_reason() -> void:
	await _leave_wrecked()
	world.reset_world(WsrfTags.PLAYER_DEATH)
	var reasons := {}
	world.actor_reset_completed.connect(func(_id, request): reasons[request.reason] = true)
	await open()
	check_eq(reasons.keys(), [WsrfTags.PLAYER_DEATH])


func test_pending_restore_uses_a_captured_baseline() -> void:
	var level := await open()
	change(level.get_node("Rat"))
	state_of(level.get_node("Rat")).capture_baseline()
	await close(level.get_node("Rat"))
	await close(level)
	rest()
	level = await open()
	check_changed(level.get_node_or_null("Rat"))


func test_level_that_leaves_during_a_reset_is_restored_on_return() -> void:
	var level := await open()
	change(level.get_node("Rat"))
	await close(level.get_node("Crate"))
	var level_id := level.get_instance_id()
	world.reset_phase_started.connect(
		func(phase, _request):
			if phase == WsrfSubsystem.PHASE_REMOVING_RUNTIME_ACTORS:
				instance_from_id(level_id).free()
	)
	check_counts(rest(), {"pending_restore": 4})
	var returned := await open()
	check_authored(returned.get_node("Rat"), 1)
	check_authored(returned.get_node_or_null("Crate"), 6)


func test_reset_in_the_frame_of_return_is_not_undone_by_the_stream_in() -> void:
	await _leave_wrecked()
	var level := build("dungeon")
	tree.root.add_child(level)
	check(rest().was_successful())
	await frames(2)
	check_authored(level.get_node("Rat"), 1)
	check_authored(level.get_node_or_null("Crate"), 6)
	check_changed(level.get_node("Gate"))


func test_interface_only_actor_gets_both_kinds_of_state_on_return() -> void:
	var level := await open()
	var rat := level.get_node("Rat")
	state_of(rat).reset_policy = policy(
		{"restore_strategy": WsrfResetPolicy.STRATEGY_INTERFACE_ONLY}
	)
	change(rat)
	level = await reopen(level)
	check_changed(level.get_node("Rat"))


func _leave_wrecked() -> void:
	var level := await open()
	change(level.get_node("Rat"))
	change(level.get_node("Gate"))
	for path in ["Crate", "Bat/Part", "Relic"]:
		level.get_node(path).queue_free()
	await frames()
	await close(level)
