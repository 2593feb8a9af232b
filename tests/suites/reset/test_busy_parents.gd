extends "res://suites/reset/fixtures/world_test.gd"
## Resets asked for while a parent is busy with its children, or while the tree is paused.

var _report: WsrfResetReport


func test_respawn_under_a_parent_that_is_removing_a_child_pauses_and_ends_within_a_frame() -> void:
	var rat := place("Rat")
	await start()
	await kill(rat)
	_rest_while_the_level_is_busy()
	check(_report.is_pending() and not _report.was_executed)
	var completed := []
	_report.completed.connect(completed.append, CONNECT_ONE_SHOT)
	await frames()
	check_counts(_report, {"respawned": 1})
	check_eq(completed, [_report])
	check_restored(level.get_node_or_null("Rat"))


func test_paused_reset_repeats_no_signal() -> void:
	var rat := place("Rat")
	await start()
	await kill(rat)
	_rest_while_the_level_is_busy()
	await frames()
	check_has(journal.lines, "world_completed")
	for line in journal.lines:
		check(line == "Rat:write" or line == "Rat:capture" or journal.lines.count(line) == 1, line)


func test_removal_and_return_wait_for_a_busy_parent_too() -> void:
	var key := place("Key")
	var shelf := add_part("Shelf")
	var first := place("First")
	await start()
	spawn("Add")
	key.reparent(shelf)
	level.move_child(first, 0)
	_rest_while_the_level_is_busy()
	await frames()
	check_counts(_report, {"restored": 2, "removed": 1})
	var names := level.get_children().map(func(child): return child.name)
	check_eq(names, ["WsrfLevel", "Key", "Shelf", "First"])


func test_request_made_while_a_reset_is_paused_waits_its_turn() -> void:
	var rat := place("Rat")
	await start()
	await kill(rat)
	_rest_while_the_level_is_busy()
	var second := rest()
	await frames()
	check_counts(_report, {"respawned": 1})
	check_counts(second, {"restored": 1})


func test_actor_may_ask_for_a_reset_as_it_dies() -> void:
	var hero := place("Hero")
	await start()
	hero.tree_exiting.connect(_rest, CONNECT_ONE_SHOT)
	await kill(hero)
	check_counts(_report, {"respawned": 1})
	check_restored(level.get_node_or_null("Hero"))


func test_actor_that_is_being_freed_is_never_put_back() -> void:
	var hero := place("Hero")
	await start()
	hero.tree_exited.connect(_rest, CONNECT_ONE_SHOT)
	hero.free()
	await frames()
	check_counts(_report, {"respawned": 1})
	check_restored(level.get_node_or_null("Hero"))


func test_instance_is_not_put_back_while_its_children_are_being_freed() -> void:
	var cellar := await load_level(CELLAR)
	var rat := cellar.get_node("Rat1")
	var tail := add_part("Last", rat)
	tail.add_child(Node.new())
	tail.child_order_changed.connect(_rest, CONNECT_ONE_SHOT)
	rat.free()
	await frames()
	check(_report.was_successful())
	check_eq(rest().respawned, 1)


func test_actor_is_not_moved_or_removed_while_it_enters_the_tree_again() -> void:
	var shelf := add_part("Shelf")
	var key := place("Key")
	await start()
	var add := spawn("Add")
	var last := add_part("Last", add)
	await frames()
	for actor_and_caller in [[add, last], [key, key]]:
		actor_and_caller[1].tree_entered.connect(_rest, CONNECT_ONE_SHOT)
		actor_and_caller[0].reparent(shelf)
		await frames()
		check(_report.was_successful())
		check_eq(shelf.get_child_count(), 0)


func test_nothing_respawns_into_a_level_that_is_leaving() -> void:
	var rat := place("Rat")
	await start()
	await kill(rat)
	level.tree_exiting.connect(_rest, CONNECT_ONE_SHOT)
	level.free()
	await frames()
	check_counts(_report, {"pending_restore": 1})


func test_reset_from_a_ready_in_a_level_that_is_still_loading_works() -> void:
	place("Early")
	place("Late")
	journal.on("Early:ready", _rest)
	await start()
	check(_report.was_successful())
	disturb(level.get_node("Late"))
	check_counts(rest(), {"restored": 2})
	check_restored(level.get_node("Late"))


func test_reset_works_while_the_tree_is_paused() -> void:
	var rat := place("Rat")
	var dead := place("Dead")
	await start()
	tree.paused = true
	spawn("Add")
	disturb(rat)
	await kill(dead)
	check_counts(rest(), {"restored": 1, "respawned": 1, "removed": 1})
	check_restored(rat)


func test_pending_resets_end_while_the_tree_is_paused() -> void:
	var rat := place("Rat")
	await start()
	await kill(rat)
	tree.paused = true
	journal.on("world_started", rest)
	_rest_while_the_level_is_busy()
	await frames()
	check_counts(_report, {"respawned": 1})
	check_eq(journal.lines.count("world_completed"), 2)


func _rest() -> void:
	_report = rest()


## Only trying tells that a parent is busy, and the engine logs that.
func _rest_while_the_level_is_busy() -> void:
	expect_error("Parent node is busy")
	var passer := Node.new()
	level.add_child(passer)
	passer.tree_exiting.connect(_rest)
	passer.free()
