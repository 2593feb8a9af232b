extends "fixtures/object_test.gd"
## Nodes, callables and connections are kept and saved.


func test_references_to_components_actors_and_other_nodes_are_kept() -> void:
	await open()
	hero.target = at("Hero/Chase")
	hero.anything = {at("Twin/Idle"): [at("Post"), level]}
	hero.held.holder = at("Late")
	await check_everywhere(
		func(when):
			check_eq([hero.target, hero.held.holder], [at("Hero/Chase"), at("Late")], when)
			check_eq(hero.anything, {at("Twin/Idle"): [at("Post"), level]}, when)
	)


func test_a_reference_finds_an_actor_that_the_same_load_brings() -> void:
	await open()
	var ally := build("watcher")
	ally.name = "Ally"
	level.add_child(ally)
	await frames()
	hero.anything = [at("Twin"), ally]
	at("Twin").target = hero
	ally.watched = at("Hero/Idle")
	var bytes := save()
	for path in ["Hero", "Twin", "Ally"]:
		at(path).free()
	load_cleanly(bytes)
	check_eq(hero.anything, [at("Twin"), at("Ally")])
	check_eq([at("Twin").target, at("Ally").watched], [hero, at("Hero/Idle")])


func test_a_node_with_a_name_that_the_engine_made_is_found_again() -> void:
	var wire := func():
		for _timer in 3:
			at("Post").add_child(Timer.new())
	await open(wire)
	hero.target = at("Post").get_child(1)
	await check_everywhere(func(when): check_eq(hero.target, at("Post").get_child(1), when), wire)


func test_a_node_inside_an_object_follows_a_respawn() -> void:
	await open(func(): hero.held.holder = at("Twin"))
	at("Twin").free()
	reset("Twin")
	check_eq(hero.held.holder, at("Twin"))


func test_callables_and_signals_are_kept() -> void:
	await open()
	hero.step = at("Twin").flee.bind(4)
	hero.anything = [hero.struck, hero.count_hit.unbind(1), Callable()]
	await check_everywhere(
		func(when):
			check_eq([hero.step.get_object(), hero.step.call()], [at("Twin"), "flee at 4"], when)
			check_eq(hero.anything, [hero.struck, hero.count_hit.unbind(1), Callable()], when)
	)
	rest()
	check_eq(hero.step, hero.patrol)


func test_a_method_of_the_engine_that_could_run_anything_is_not_saved() -> void:
	await open()
	hero.step = hero.callv
	expect_warning("callv")
	await restart()
	check_eq(hero.step, hero.patrol)


func test_a_connection_made_in_play_is_kept_and_a_reset_drops_it() -> void:
	await open()
	hero.struck.connect(hero.count_hit.bind(5))
	hero.struck.connect(at("Hero/Idle").hide)
	await check_everywhere(
		func(when):
			hero.hits = 0
			at("Hero/Idle").show()
			hero.struck.emit()
			check_eq([hero.hits, at("Hero/Idle").visible], [5, false], when)
	)
	rest()
	check(not hero.struck.has_connections())


func test_a_connection_is_dropped_though_nothing_else_has_changed() -> void:
	await open(func(): at("Hero/Idle").renamed.connect(hero.count_hit))
	for method: Callable in [hero.count_hit, at("Hero/Idle").hide]:
		hero.struck.connect(method)
		hero.struck.connect(at("Twin").count_hit)
		rest()
		check(not hero.struck.is_connected(method), str(method))
		check(not hero.struck.is_connected(at("Twin").count_hit), "one to another actor")
		check(at("Hero/Idle").renamed.is_connected(hero.count_hit), "one of the baseline")


func test_a_load_warns_of_a_node_that_play_had_added_to_the_level() -> void:
	await open()
	hero.anything = {_add_marker(): true}
	hero.target = _add_marker()
	hero.target.name = "Nest"
	var bytes := save()
	await quit_game()
	await open()
	_add_marker()
	var warnings := WorldStateSubsystem.import_persistent_snapshot(bytes).warnings
	check_eq(warnings.size(), 2)
	for variable in ["anything", "target"]:
		check_has(warnings, '"%s" holds a node that its level does not have' % variable)
	check_eq([hero.anything, hero.target], [{}, null])


func test_an_unnamed_node_that_play_added_is_not_taken_for_its_sibling() -> void:
	await open()
	var markers := [_add_marker(), _add_marker(), _add_marker()]
	hero.target = markers[1]
	var bytes := save()
	hero.target = null
	markers[0].free()
	load_cleanly(bytes)
	check_eq(hero.target, markers[1])


func test_a_load_that_respawns_an_actor_makes_the_connections_of_play() -> void:
	await open()
	hero.struck.connect(hero.patrol)
	var bytes := save()
	hero.free()
	load_cleanly(bytes)
	check(hero.struck.is_connected(hero.patrol))


func _add_marker() -> Node:
	var marker := Node3D.new()
	level.add_child(marker)
	return marker
