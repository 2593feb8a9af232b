extends "fixtures/barracks_test.gd"
## What the rest of the game notices when a living actor is replaced.

const Roster := preload("fixtures/roster.gd")
const Enlisted := preload("fixtures/enlisted.gd")

var roster: Roster


func test_variables_of_any_script_follow_the_actor_and_its_parts() -> void:
	await _begin()
	roster.target = at("Actor")
	roster.anything = at("Actor/Part")
	roster.squad.leader = state_of(at("Actor"))
	Roster.champion = at("Actor")
	roster.guarded = at("Actor")
	await _replace()
	check_eq(roster.guarded, at("Actor"))
	check_eq([roster.target, roster.anything], [at("Actor"), at("Actor/Part")])
	check_eq([roster.squad.leader, Roster.champion], [state_of(at("Actor")), at("Actor")])
	check_eq(Journal.take("getter"), [], "no getter has run")


func test_containers_are_repaired_in_place_and_keep_their_order() -> void:
	await _begin()
	roster.typed.assign([level, at("Actor"), null])
	roster.scores = {at("Actor"): 1, "nested": [[at("Actor/Part")]]}
	roster.by_name.boss = at("Actor")
	var same := [roster.typed, roster.scores]
	await _replace()
	check_eq(same[0], [level, at("Actor"), null])
	check_eq(same[1].keys(), [at("Actor"), "nested"])
	check_eq([same[1].nested, roster.by_name.boss], [[[at("Actor/Part")]], at("Actor")])


func test_variables_follow_an_actor_that_was_destroyed() -> void:
	await _begin()
	roster.typed.assign([at("Actor")])
	roster.scores = {at("Actor"): 1}
	roster.by_name.boss = at("Actor")
	await respawn(["Actor"])
	check_eq([roster.typed, roster.scores.keys()], [[at("Actor")], [at("Actor")]])
	check_eq(roster.by_name.boss, at("Actor"))


func test_a_variable_or_a_script_that_came_after_the_first_respawn_is_repaired() -> void:
	await _begin()
	await _replace()
	var late: Roster = await enter(Roster.new())
	late.target = at("Actor")
	roster.target = at("Actor")
	await _replace()
	check_eq([roster.target, late.target], [at("Actor"), at("Actor")])


func test_cyclic_data_is_repaired() -> void:
	await _begin()
	roster.squad.parent = roster.squad
	roster.squad.leader = at("Actor")
	roster.anything = [at("Actor")]
	roster.anything.append_array([roster.anything, roster.anything])
	await _replace()
	check_eq([roster.squad.leader, roster.anything[0]], [at("Actor"), at("Actor")])
	roster.squad.parent = null
	roster.anything.clear()


func test_in_a_crowd_known_holders_are_repaired_at_once_and_the_others_soon() -> void:
	await _begin()
	var crowd := range(1000).map(func(index): return add(level, "Roster%d" % index, Roster.new()))
	crowd[-1].target = at("Actor")
	await _replace()
	crowd[-2].target = at("Actor")
	for turn in 2:
		at("Actor").position.x += 1
		rest_cleanly()
	check_eq(crowd[-1].target, at("Actor"), "at once")
	await frames(20)
	check_eq(crowd[-2].target, at("Actor"), "soon")


func test_a_reset_that_is_spread_over_frames_never_leaves_a_variable_stale() -> void:
	await _begin()
	roster.target = at("Actor")
	var old := roster.target.get_instance_id()
	at("Actor").position.x += 1
	var request := WsrfResetRequest.new()
	request.reason = WsrfTags.REST
	request.frame_budget_ms = 0.0001
	var report: WsrfResetReport = WorldStateSubsystem.request_reset(request)
	while report.is_pending():
		await frames()
		check(is_instance_valid(roster.target))
	check(roster.target.get_instance_id() != old, "it was replaced")


func test_a_setter_that_connects_to_its_value_leaves_one_connection() -> void:
	await _begin()
	roster.watched = at("Actor")
	await _replace()
	check_eq([roster.watched, Journal.take("exit")], [at("Actor"), []])
	await destroy(["Actor"])
	check_eq(Journal.take("exit").size(), 1)


func test_listeners_hear_of_a_death_but_not_of_a_replacement() -> void:
	await _begin()
	at("Actor").tree_exited.connect(roster.note_exit, CONNECT_ONE_SHOT)
	at("Actor").tree_exiting.connect(func(): roster.note_exit())
	at("Actor/Part").tree_exited.connect(roster.note_exit)
	roster.await_exit(at("Actor"))
	roster.lost.connect(roster.note_exit)
	at("Actor").tree_exited.connect(roster.lost.emit)
	for turn in 2:
		await _replace()
	check_eq(Journal.take("exit"), [])
	await destroy(["Actor"])
	check_eq(Journal.take("exit").size(), 5)


func test_an_inner_actors_listener_does_not_hear_of_the_replacement() -> void:
	await _begin(func(): make_actor(at("Actor"), "Inner"))
	at("Actor/Inner").tree_exited.connect(roster.note_exit)
	roster.target = at("Actor/Inner")
	await _replace()
	check_eq([Journal.take("exit"), roster.target], [[], at("Actor/Inner")])
	await destroy(["Actor/Inner"])
	check_eq(Journal.take("exit").size(), 1)


func test_a_listener_hears_the_exit_of_a_node_that_does_not_come_back() -> void:
	await _begin()
	add(at("Actor"), "Extra").tree_exited.connect(roster.note_exit)
	await _replace()
	check_eq(Journal.take("exit").size(), 1)


func test_a_listener_that_ready_connects_hears_the_exit_as_it_happens() -> void:
	await _begin(
		func(): set_recreate(place(Enlisted.new(), "Member"), WsrfResetPolicy.RECREATE_IF_CHANGED)
	)
	at("Member").health = 1
	check_eq(rest_cleanly().respawned, 1)
	check_eq([roster.count, Journal.take("member left")], [1, [true]])
	check_eq(roster.members, [at("Member")], "it is not listed twice")


func test_a_listener_that_connects_to_each_child_keeps_its_count() -> void:
	var enlist := func(node):
		if node.name == "Actor":
			roster.enlist(node)
	level.child_entered_tree.connect(enlist)
	await _begin()
	await _replace()
	check_eq(roster.count, 1)


func _begin(add_more := func(): pass) -> void:
	roster = add(level, "Roster", Roster.new())
	set_recreate(place(holding("Part")), WsrfResetPolicy.RECREATE_IF_CHANGED)
	add_more.call()
	await begin()


func _replace() -> void:
	var old := at("Actor").get_instance_id()
	at("Actor").position.x += 1
	rest_cleanly()
	await frames()
	check(at("Actor").get_instance_id() != old, "it was replaced")
