extends "res://suites/reset/fixtures/world_test.gd"
## Null, freed and nonsense arguments get an error that names the cause, and do no harm.
##
## Calls go through `Callable`s, so that GDScript's own checks do not stop them first.

const NO_SUCH_IDS := ["", " ", "nonsense", "00000000-0000-0000-0000-000000000000", "ü%s{}\n"]


func test_null_arguments_are_errors() -> void:
	var id := await _start_with_a_rat()
	check_refused(world.request_reset(null), "null")
	check_refused(world.reset_world_region_in_context("Default", "Rest", null), "null")
	check_eq(check_logs(world.register_actor.bind(null), "null"), "")
	check_eq(check_logs(world.get_container_id.bind(null), "null"), "")
	check(check_logs(world.register_capturer_provider.bind(null), "null") != OK)
	check_has(world.explain_reset(id, null), "null")
	_check_unharmed()


func test_argument_of_another_type_is_an_error_whatever_it_holds() -> void:
	var typed: Dictionary[String, int] = {"gold": 3}
	var endless := []
	endless.append(endless)
	expect_error("save_game() is refused: its path is of the type Dictionary. Pass one of the type")
	expect_error("save_game() is refused: its path is of the type Array")
	expect_error("request_reset() is refused: its request is of the type Dictionary")
	allow_error("Error calling method from 'callv'")
	for value: Variant in [typed, {"bag": typed}, [typed], endless]:
		check_eq(WorldStateSubsystem.callv("save_game", [value]), null)
	check_eq(WorldStateSubsystem.callv("request_reset", [typed]), null)
	endless.clear()


func test_null_is_no_actor() -> void:
	check_eq(world.get_stable_id(null), "")


func test_freed_nodes_are_errors() -> void:
	await _start_with_a_rat()
	var gone = Node.new()
	var calls := [
		world.register_actor.bind(gone),
		world.get_stable_id.bind(gone),
		world.get_container_id.bind(gone),
		world.reset_world_region_in_context.bind("Default", "Rest", gone),
		world.register_actor.bind(level.get_node("Rat"), gone),
	]
	gone.free()
	for action: Callable in calls:
		check_logs(action, "freed", action.get_method())
	_check_unharmed()


func test_initiator_may_be_anything_even_a_freed_node() -> void:
	await _start_with_a_rat()
	var gone = Node.new()
	var request := make_request()
	request.initiator = gone
	gone.free()
	check_counts(world.request_reset(request), {"restored": 1})
	for initiator: Variant in [gone, 7, "bonfire", [level], rest]:
		check_counts(world.reset_world("Rest", initiator), {"restored": 1})


func test_nodes_outside_the_tree_are_errors() -> void:
	await _start_with_a_rat()
	var loose := Node3D.new()
	check_eq(check_logs(world.register_actor.bind(loose), "tree"), "")
	check_refused(world.reset_world_region_in_context("Default", "Rest", loose), "tree")
	check_eq([world.get_stable_id(loose), loose.get_child_count(true)], ["", 0])
	loose.free()
	_check_unharmed()


func test_options_of_another_type_are_an_error() -> void:
	var rock := add_part("Rock")
	await _start_with_a_rat()
	for options: Variant in [7, "enemy", {"id": "rock"}, WsrfResetPolicy.new(), level]:
		var action := world.register_actor.bind(rock, options)
		check_eq(check_logs(action, "WsrfRegistrationOptions"), "")
	_check_unharmed()


func test_ids_that_no_record_has_get_empty_answers() -> void:
	await _start_with_a_rat()
	for id: String in NO_SUCH_IDS:
		check_presence(id, WsrfSubsystem.PRESENCE_UNKNOWN, id)
		check_eq([world.find_loaded_actor(id), world.get_record_info(id)], [null, {}], id)
		check_eq([world.unregister_actor(id), world.forget_container(id)], [false, false], id)
	_check_unharmed()


func test_id_may_be_typed_in_capitals_or_with_stray_spaces() -> void:
	var id := await _start_with_a_rat()
	check_eq(world.find_loaded_actor(" %s\n" % id.to_upper()), level.get_node("Rat"))


func test_container_that_does_not_exist_selects_nothing_and_is_quoted() -> void:
	await _start_with_a_rat()
	var request := make_request()
	request.container_context = "nonsense"
	check_refused(world.request_reset(request), "nonsense")
	_check_unharmed()


func test_malformed_region_in_a_query_is_an_error() -> void:
	await _start_with_a_rat()
	check_eq(check_logs(world.get_actor_ids.bind("A..B"), "A..B"), [])


func test_malformed_region_membership_is_an_error() -> void:
	await _start_with_a_rat()
	var state := state_of(level.get_node("Rat"))
	check_logs(state.set_region_membership.bind(PackedStringArray(["A..B"])), "A..B")
	_check_unharmed()


func test_shift_by_anything_but_a_finite_vector_is_an_error() -> void:
	await _start_with_a_rat()
	for offset: Variant in [null, 7, "up", level, Color.RED, Vector3(NAN, 0, 0), Vector3.INF]:
		check_logs(world.shift_baselines.bind(offset), "Vector3", str(offset))
	_check_unharmed()


func test_shift_of_an_unknown_id_is_an_error_that_quotes_it() -> void:
	await _start_with_a_rat()
	check_logs(world.shift_baselines.bind(Vector3.ONE, ["nonsense"]), "nonsense")
	check_logs(world.shift_baselines.bind(Vector3.ONE, [4711]), "4711")
	_check_unharmed()


func test_nonsense_snapshots_and_paths_are_refused() -> void:
	await _start_with_a_rat()
	check_refused(world.import_persistent_snapshot(PackedByteArray()), "save")
	check_refused(world.import_persistent_snapshot("nonsense, and more".to_utf8_buffer()), "save")
	check_refused(world.load_from_file("user://never_written.save"), "never_written.save")
	check_refused(world.load_from_file(""), "path")
	for path in ["", "relative.save", "res://shipped.save"]:
		check(check_logs(world.save_to_file.bind(path), "user://", path) != OK)
	_check_unharmed()


func test_enum_values_out_of_range_are_errors_that_name_the_property() -> void:
	var state := WsrfStateNode.new()
	var properties := {
		state: ["actor_origin", "capture_scope"],
		WsrfRegistrationOptions.new(): ["actor_origin"],
		WsrfResetPolicy.new():
		["persistence_mode", "restore_strategy", "runtime_actor_behavior", "recreate"],
	}
	for object: Object in properties:
		for property: String in properties[object]:
			for value in [-1, 99, 1 << 40]:
				check_logs(object.set.bind(property, value), property)
				check_eq(object[property], 0, property)
	state.free()


func test_metadata_of_another_type_is_reported_by_name() -> void:
	expect_warning("wsrf_id")
	expect_warning("wsrf_regions")
	place("Rat", {"wsrf_id": Vector2.ONE, "wsrf_regions": 7})
	place("Bat", {"wsrf_regions": [null, level]})
	await start()
	check_counts(rest_in("Default"), {"restored": 2})


func test_consume_in_another_mode_is_an_error() -> void:
	await _start_with_a_rat()
	var state := state_of(level.get_node("Rat"))
	check_logs(state.consume, "Rat")
	await frames(2)
	check(not state.is_consumed())
	_check_unharmed()


func test_state_node_without_an_actor_answers_and_refuses() -> void:
	var state := WsrfStateNode.new()
	check_eq([state.get_stable_id(), state.get_actor(), state.is_consumed()], ["", null, false])
	check_logs(state.capture_baseline, "tree")
	check_logs(state.consume, "tree")
	state.free()


func test_second_state_node_is_reported_and_makes_no_second_record() -> void:
	expect_warning("WsrfStateNode")
	var spare := add_part("Spare", place("Rat"), WsrfStateNode.new())
	await start()
	check_counts(rest(), {"restored": 1})
	spare.free()
	check_presence(id_of(level.get_node("Rat")), WsrfSubsystem.PRESENCE_LOADED)


func test_tag_past_the_limit_is_refused() -> void:
	check_refused(rest_in("a".repeat(1025)), "1024")


func test_tags_at_the_limit_and_huge_priorities_work() -> void:
	var deep := "a.".repeat(511) + "zz"
	place("Last", {"regions": [deep], "reset_priority": 1 << 40})
	place("Middle", {"regions": ["a"], "reset_priority": 1})
	place("First", {"regions": [deep], "reset_priority": -(1 << 40)})
	await start()
	rest_in("a")
	check_eq(journal.who("restore"), ["First", "Middle", "Last"])
	check_counts(rest_in(deep), {"restored": 2})


func _start_with_a_rat() -> String:
	var rat := place("Rat")
	await start()
	disturb(rat)
	return id_of(rat)


## Nothing has reset the rat meanwhile, and a reset still does.
func _check_unharmed() -> void:
	check_disturbed(level.get_node("Rat"))
	check_counts(rest(), {"restored": 1})
	check_restored(level.get_node("Rat"))
