extends "res://suites/reset/fixtures/world_test.gd"
## `explain_reset` says what a request would do to an actor, and why.


func test_it_names_the_outcome_that_the_reset_then_has() -> void:
	var actors := [place("A"), place("B"), place("C", IF_CHANGED)]
	await start()
	actors += [spawn("D"), spawn("E", PRESERVED)]
	var ids := actors.map(id_of)
	disturb(actors[2])
	await kill(actors[1])
	var outcomes := ["restore", "respawn", "respawn", "remove", "preserve"]
	for index in ids.size():
		check_has(_explain(ids[index]), outcomes[index])
	check_counts(rest(), {"restored": 1, "respawned": 2, "removed": 1, "skipped": 1})


func test_it_says_that_a_streamed_out_actor_waits_for_its_level() -> void:
	var id := await _id_with({})
	level.free()
	check_has(_explain(id), "level")


func test_it_names_the_reason_and_the_triggers_that_lack_it() -> void:
	var text := _explain(await _id_with(UNSELECTED))
	check_has(text, "Rest")
	check_has(text, "Checkpoint")


func test_it_names_the_regions_that_do_not_match() -> void:
	var text := _explain(await _id_with({"regions": ["Moor"]}), make_request("Rest", "Dungeon"))
	check_has(text, "Moor")
	check_has(text, "Dungeon")


func test_it_names_the_mode_that_is_never_selected() -> void:
	var gem := place("Gem", ONE_SHOT)
	check_has(_explain(await _id_with(PERSISTENT)), "Persistent")
	check_has(_explain(id_of(gem)).remove_chars("_- "), "OneShot")


func test_it_says_that_a_runtime_actor_is_ignored() -> void:
	await start()
	check_has(_explain(id_of(spawn("Spark", IGNORED))), "ignore")


func test_it_says_that_the_actor_is_in_another_container() -> void:
	var request := make_request()
	request.container_context = world.get_container_id(await enter(make_level()))
	check_has(_explain(await _id_with({}), request), "container")


func test_it_names_the_parent_that_a_respawn_would_lack() -> void:
	var shelf := add_part("Shelf")
	var rat := place("Rat", {}, shelf)
	await start()
	var id := id_of(rat)
	shelf.free()
	check_has(_explain(id), "parent")


func test_it_quotes_an_id_that_has_no_record() -> void:
	check_has(_explain("no-such-actor"), "no-such-actor")


func test_it_says_why_the_request_would_be_refused() -> void:
	var id := await _id_with({})
	check_has(_explain(id, make_request("A..B")), "A..B")
	check_has(_explain(id, make_request("")), "reason")


func test_it_changes_nothing() -> void:
	var id := await _id_with({})
	disturb(level.get_node("Rat"))
	journal.lines.clear()
	_explain(id)
	check_disturbed(level.get_node("Rat"))
	check_eq(journal.lines, [])


func _id_with(settings: Dictionary) -> String:
	var rat := place("Rat", settings)
	await start()
	return id_of(rat)


func _explain(id: String, request := make_request()) -> String:
	return world.explain_reset(id, request)
