extends "res://suites/reset/fixtures/world_test.gd"
## What becomes of a selected placed actor, and how it is counted.


func test_loaded_actor_is_restored_in_place() -> void:
	var rat := place("Rat")
	await start()
	disturb(rat)
	check_counts(rest(), {"restored": 1})
	check_restored(rat)


func test_detached_actor_is_put_back_under_its_parent() -> void:
	var wing := add_part("Wing")
	var rat := place("Rat", {}, wing)
	add_part("Sibling", wing)
	await start()
	disturb(rat)
	wing.remove_child(rat)
	await frames()
	check_counts(rest(), {"restored": 1})
	check_restored(rat)
	check_eq([rat.get_parent(), rat.get_index(), rat.owner], [wing, 0, level])
	check_presence(id_of(rat), WsrfSubsystem.PRESENCE_LOADED)


func test_destroyed_actor_is_recreated_once() -> void:
	var rat := place("Rat")
	await start()
	var id := await kill(rat)
	check_counts(rest(), {"respawned": 1})
	check_restored(world.find_loaded_actor(id))
	check_counts(rest(), {"restored": 1})
	check_eq(journal.who("ready"), ["Rat"])


func test_actor_whose_queue_free_is_pending_counts_as_destroyed() -> void:
	var rat := place("Rat")
	await start()
	var id := id_of(rat)
	rat.queue_free()
	check_counts(rest(), {"respawned": 1})
	await frames(2)
	check_presence(id, WsrfSubsystem.PRESENCE_LOADED)
	check_restored(level.get_node_or_null("Rat"))
	check_eq(level.get_child_count(), 2)


func test_streamed_out_actor_is_restored_when_its_level_returns() -> void:
	var rat := place("Rat")
	await start()
	disturb(rat)
	tree.root.remove_child(level)
	check_counts(rest(), {"pending_restore": 1})
	check_eq(journal.who("actor_started"), [])
	await enter(level)
	check_restored(rat)
	check_eq(info(rat).pending_restore, false)


func test_actor_that_streams_out_during_the_reset_is_pending() -> void:
	var rat := place("Rat")
	await start()
	disturb(rat)
	journal.on(opening(WsrfSubsystem.PHASE_RESTORING_AUTOMATIC_STATE), _unload)
	check_counts(rest(), {"pending_restore": 1})
	await enter(level)
	check_restored(rat)


func test_actor_freed_during_the_reset_is_skipped_until_the_next() -> void:
	var rat := place("Rat")
	await start()
	journal.on(opening(WsrfSubsystem.PHASE_RESTORING_AUTOMATIC_STATE), func(): rat.free())
	check_counts(rest(), {"skipped": 1})
	check_counts(rest(), {"respawned": 1})


func test_actor_inside_a_destroyed_actor_that_was_not_selected_is_skipped() -> void:
	var crate := place("Crate", UNSELECTED)
	place("Coin", {}, crate)
	await start()
	await kill(crate)
	check_counts(rest(), {"skipped": 1})
	check(not level.has_node("Crate"))


func test_actor_whose_parent_is_gone_fails_with_one_message_and_the_others_go_on() -> void:
	expect_error("Rat")
	var shelf := add_part("Shelf")
	place("Rat", {}, shelf)
	var bat := place("Bat", {"reset_priority": 1})
	await start()
	shelf.free()
	disturb(bat)
	var report := rest()
	check_counts(report, {"restored": 1, "failed": 1})
	check_eq(report.errors.size(), 1)
	for part in ["Rat", "Shelf", "parent", "WsrfStateNode"]:
		check_has(report.errors, part)
	check_restored(bat)
	check_eq(level.find_children("Rat", "", true, false), [], "no guessed place")


func test_scheduled_is_the_sum_of_all_six_counts() -> void:
	expect_error("jammed")
	var other := make_level()
	place("Away", {}, other)
	(await enter(other)).free()
	place("Alive")
	place("Broken").vault.failure = "jammed"
	var dead := place("Dead")
	await start()
	spawn("Add")
	spawn("Ally", PRESERVED)
	await kill(dead)
	var one_each := {}
	for count: String in COUNTS:
		one_each[count] = 1
	check_counts(rest(), one_each)


func test_actor_freed_only_with_an_ancestor_comes_back_in_the_state_it_had() -> void:
	var crate := place("Crate")
	var coin := place("Coin", UNSELECTED, crate)
	await start()
	disturb(coin)
	coin.vault.state = {"gold": 1}
	await kill(crate)
	check_counts(rest(), {"respawned": 1})
	check_disturbed(level.get_node("Crate/Coin"))
	check_eq(level.get_node("Crate/Coin").vault.state, {"gold": 1})


func test_actor_freed_with_an_ancestor_comes_back_at_its_baseline_if_selected_too() -> void:
	var crate := place("Crate")
	var coin := place("Coin", {}, crate)
	await start()
	disturb(coin)
	await kill(crate)
	check_counts(rest(), {"respawned": 2})
	check_restored(level.get_node("Crate/Coin"))
	check_eq(level.get_node("Crate").get_child_count(), 2)


func test_one_shot_actor_freed_only_with_an_ancestor_is_not_consumed() -> void:
	var crate := place("Crate")
	var gem := place("Gem", ONE_SHOT, crate)
	var taken := place("Taken", ONE_SHOT, crate)
	await start()
	var id := id_of(gem)
	await kill(taken)
	await kill(crate)
	check_eq(world.get_record_info(id).consumed, false)
	rest()
	check_presence(id, WsrfSubsystem.PRESENCE_LOADED)
	check(not level.has_node("Crate/Taken"))


func test_reset_in_the_frame_that_the_level_enters_works() -> void:
	var rat := place("Rat")
	tree.root.add_child(level)
	check_counts(rest(), {"restored": 1})
	disturb(rat)
	await frames()
	rest()
	check_restored(rat)


func _unload() -> void:
	tree.root.remove_child(level)
