extends "res://suites/reset/fixtures/world_test.gd"
## Callbacks may do anything.


func test_callback_may_free_an_actor_that_comes_later() -> void:
	place("First")
	var victim := place("Victim", {"reset_priority": 1})
	await start()
	journal.on("First:restore", func(): victim.free())
	check_counts(rest(), {"restored": 1, "skipped": 1})
	check_eq(journal.who("restore"), ["First"])


func test_callback_may_queue_its_own_actor_for_deletion() -> void:
	var rat := place("Rat")
	await start()
	disturb(rat)
	journal.on("Rat:write", rat.queue_free)
	check_counts(rest(), {"skipped": 1})
	await frames(2)
	check_counts(rest(), {"respawned": 1})


func test_actor_that_dooms_its_parent_as_it_is_replaced_is_destroyed() -> void:
	var crate := place("Crate")
	var rat := place("Rat", {"recreate": WsrfResetPolicy.RECREATE_IF_CHANGED}, crate)
	await start()
	var id := id_of(rat)
	disturb(rat)
	crate.child_exiting_tree.connect(crate.queue_free.unbind(1))
	check_counts(rest(), {"skipped": 2})
	await frames(2)
	check_presence(id, WsrfSubsystem.PRESENCE_DESTROYED)
	check_counts(rest(), {"respawned": 2})


func test_callback_may_rescue_its_actor_from_a_doomed_parent() -> void:
	var crate := place("Crate")
	var rat := place("Rat", {}, crate)
	await start()
	var id := id_of(rat)
	crate.queue_free()
	journal.on("Rat:capture", rat.reparent.bind(level))
	check(rest().was_successful())
	await frames(2)
	check_eq(level.find_children("Rat", "", true, false), [world.find_loaded_actor(id)])


func test_listener_may_free_an_actor_at_any_phase() -> void:
	place("Rat")
	var bat := place("Bat")
	await start()
	for phase in range(WsrfSubsystem.PHASE_PREPARING, WsrfSubsystem.PHASE_FINALIZING + 1):
		disturb(bat)
		journal.on(opening(phase), func(): level.get_node("Rat").free())
		var report := rest()
		check_eq([report.scheduled, report.failed], [2, 0], "phase %d" % phase)
		check_restored(bat)
		rest()
		check_restored(level.get_node_or_null("Rat"))


func test_respawned_actor_may_free_itself_in_ready() -> void:
	var rat := place("Rat")
	await start()
	await kill(rat)
	journal.on("Rat:ready", func(): level.get_node("Rat").queue_free())
	check_counts(rest(), {"skipped": 1})
	await frames(2)
	check_counts(rest(), {"respawned": 1})


func test_callback_may_spawn_an_actor() -> void:
	place("Spawner")
	await start()
	journal.on("Spawner:restore", spawn.bind("Add"))
	check_counts(rest(), {"restored": 1})
	check_presence(id_of(level.get_node("Add")), WsrfSubsystem.PRESENCE_LOADED)


func test_callback_may_load_a_level() -> void:
	place("Gate")
	await start()
	journal.on("Gate:restore", load_level.bind(CELLAR))
	check_counts(rest(), {"restored": 1})
	await frames()
	check_counts(rest(), {"restored": 8})


func test_listener_may_free_the_level() -> void:
	place("Rat")
	var dead := place("Dead")
	await start()
	await kill(dead)
	journal.on(opening(WsrfSubsystem.PHASE_RESPAWNING_MISSING_ACTORS), func(): level.free())
	check_counts(rest(), {"pending_restore": 2})


func test_callback_may_change_scene() -> void:
	place("First")
	place("Second", {"reset_priority": 1})
	await start()
	tree.current_scene = level
	journal.on("First:script_started", tree.change_scene_to_file.bind(NEST))
	check_counts(rest(), {"pending_restore": 2})
	await tree.scene_changed
	check_counts(rest(), {"restored": 2, "pending_restore": 2})


func test_callback_may_unregister_a_selected_actor() -> void:
	place("First")
	var second := place("Second", {"reset_priority": 1})
	await start()
	var id := id_of(second)
	journal.on("First:restore", world.unregister_actor.bind(id))
	check_counts(rest(), {"restored": 1, "skipped": 1})
	check_presence(id, WsrfSubsystem.PRESENCE_UNKNOWN)


func test_callback_may_question_the_subsystem() -> void:
	var rat := place("Rat")
	var answers := []
	var ask := func():
		var id := state_of(rat).get_stable_id()
		answers.append(
			world.get_actor_ids() == PackedStringArray([id]) and info(rat).stable_id == id
		)
		answers.append(world.find_loaded_actor(id) == rat)
		answers.append(world.explain_reset(id, make_request()) != "")
	journal.on("Rat:capture", ask)
	await start()
	disturb(rat)
	for event in ["actor_started", "node_started", "write", "restore", "script_completed"]:
		journal.on("Rat:" + event, ask)
	rest()
	check_eq([answers.size(), answers.count(true)], [18, 18])


func test_changing_the_request_does_not_change_a_reset_under_way() -> void:
	var rat := place("Rat")
	await start()
	disturb(rat)
	var request := make_request()
	journal.on("Rat:actor_started", func(): request.reason = "")
	check_counts(world.request_reset(request), {"restored": 1})
	check_restored(rat)
