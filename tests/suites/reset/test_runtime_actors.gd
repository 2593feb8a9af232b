extends "res://suites/reset/fixtures/world_test.gd"
## What a reset does with actors that the game spawned.


func test_runtime_actor_is_removed_by_default() -> void:
	await start()
	var add := spawn("Add")
	await frames()
	check_counts(rest(), {"removed": 1})
	check(not level.has_node("Add"))
	await frames(2)
	check(not is_instance_valid(add))


func test_runtime_actor_stays_when_the_reset_does_not_match() -> void:
	await start()
	spawn("Add", UNSELECTED)
	spawn("Far", {"regions": ["Moor"]})
	check_counts(rest_in("Default"))
	check(level.has_node("Add") and level.has_node("Far"))


func test_preserved_actor_is_skipped_and_hears_nothing() -> void:
	var ally := await _disturbed(PRESERVED)
	check_counts(rest(), {"skipped": 1})
	check_disturbed(ally)
	check_eq(journal.about("Add"), [])


func test_ignored_actor_is_not_selected() -> void:
	var spark := await _disturbed(IGNORED)
	check_counts(rest())
	check_disturbed(spark)


func test_runtime_actor_can_be_restored_to_its_captured_state() -> void:
	var turret := await _disturbed(REWOUND)
	check_counts(rest(), {"restored": 1})
	check_restored(turret)


func test_recreate_does_not_apply_to_a_runtime_actor() -> void:
	var turret := await _disturbed(REWOUND.merged(IF_CHANGED))
	check_counts(rest(), {"restored": 1})
	check_restored(turret)


func test_freed_runtime_actor_is_never_respawned() -> void:
	await kill(await _disturbed(REWOUND))
	check_counts(rest())
	check(not level.has_node("Add"))


func test_runtime_actor_in_a_pool_is_skipped_and_can_be_used_again() -> void:
	await start()
	var pool := [spawn("Arrow"), spawn("Turret", REWOUND)]
	await frames()
	pool.map(level.remove_child)
	check_counts(rest(), {"skipped": 2})
	await frames(2)
	pool.map(level.add_child)
	check_counts(rest(), {"restored": 1, "removed": 1})


func test_runtime_behavior_means_nothing_to_a_placed_actor() -> void:
	var actors := [place("Removed"), place("Preserved", PRESERVED), place("Ignored", IGNORED)]
	await start()
	actors.map(disturb)
	check_counts(rest(), {"restored": 3})
	actors.map(check_restored)


func test_runtime_actors_inside_one_another_are_each_counted_as_removed() -> void:
	await start()
	spawn("Rider", {}, spawn("Horse"))
	await frames()
	check_counts(rest(), {"removed": 2})
	check_eq(journal.who("actor_completed"), ["Horse", "Rider"])


func test_actor_may_ask_for_the_reset_that_removes_it_from_its_own_signal() -> void:
	var add := await _disturbed({})
	var reports := []
	add.visibility_changed.connect(func(): reports.append(rest()), CONNECT_ONE_SHOT)
	add.hide()
	await frames(2)
	check_counts(reports[0], {"removed": 1})


func _disturbed(settings: Dictionary) -> Node:
	await start()
	var actor := spawn("Add", settings)
	await frames()
	disturb(actor)
	journal.lines.clear()
	return actor
