extends "res://suites/reset/fixtures/world_test.gd"
## The order of phases, of actors and of signals.

const REMOVING := WsrfSubsystem.PHASE_REMOVING_RUNTIME_ACTORS
const RESPAWNING := WsrfSubsystem.PHASE_RESPAWNING_MISSING_ACTORS
const AUTOMATIC := WsrfSubsystem.PHASE_RESTORING_AUTOMATIC_STATE
const ATTACHMENTS := WsrfSubsystem.PHASE_RESTORING_ATTACHMENTS
const CUSTOM := WsrfSubsystem.PHASE_RESTORING_CUSTOM_STATE
const FINALIZING := WsrfSubsystem.PHASE_FINALIZING
const STARTED := ["actor_started", "node_started", "script_started"]
const COMPLETED := ["actor_completed", "node_completed", "script_completed"]


func test_seven_phases_run_even_with_nothing_selected() -> void:
	await start()
	rest()
	check_eq(journal.lines, ["world_started"] + _all_phases() + ["world_completed"])


func test_region_signals_sit_inside_the_world_signals() -> void:
	await start()
	rest_in("Keep")
	var ending := ["region_completed", "world_completed"]
	check_eq(journal.lines, ["world_started", "region_started"] + _all_phases() + ending)


func test_report_completes_last() -> void:
	await start()
	var after := func(_request, report): report.completed.connect(_note_completion)
	world.region_reset_completed.connect(after)
	rest_in("Keep")
	check_eq(journal.lines.slice(-2), ["world_completed", "report_completed"])


func test_operation_state_is_the_running_phase() -> void:
	var states := []
	var listen := func(_phase, _request): states.append(world.get_reset_operation_state())
	world.reset_phase_started.connect(listen)
	rest()
	check_eq(states, range(1, 8))
	check_eq(world.get_reset_operation_state(), WsrfSubsystem.PHASE_IDLE)


func test_each_kind_of_work_is_done_in_its_phase() -> void:
	var rat := place("Rat")
	var dead := place("Dead")
	await start()
	spawn("Add").tree_exited.connect(journal.note.bind("Add:gone"))
	disturb(rat)
	await kill(dead)
	journal.lines.clear()
	rest()
	check_order([opening(REMOVING), "Add:gone", closing(REMOVING)])
	check_order([opening(RESPAWNING), "Dead:ready", closing(RESPAWNING)])
	check_order([opening(AUTOMATIC), "Rat:write", closing(AUTOMATIC)])
	check_order([opening(CUSTOM), "Rat:restore", closing(CUSTOM)])
	check_order([opening(CUSTOM), "Dead:restore", closing(CUSTOM)])


func test_actor_regains_its_parent_before_its_transform_is_written() -> void:
	var key := place("Key")
	var hero := add_part("Hero")
	await start()
	key.reparent(hero)
	key.position = AWAY
	var on_entry := []
	key.tree_entered.connect(func(): on_entry.append(key.position))
	rest()
	check_eq([on_entry, key.position], [[AWAY], HOME])


func test_sibling_order_and_node_references_are_settled_with_the_attachments() -> void:
	var actors := [place("A"), place("B"), place("C")]
	actors[2].friend = actors[0]
	await start()
	level.move_child(actors[2], 0)
	await kill(actors[0])
	var seen := []
	var look := func():
		seen.append(level.get_children().map(func(child): return child.name))
		seen.append(level.get_node("C").friend)
	journal.on(closing(ATTACHMENTS), look)
	rest()
	check_eq(seen, [["WsrfLevel", "A", "B", "C"], level.get_node("A")])


func test_actors_are_sorted_by_enclosing_actors_then_priority() -> void:
	var outer := place("Outer", {"reset_priority": 9})
	var inner := place("Inner", {"reset_priority": -5}, outer)
	place("Innermost", {"reset_priority": -9}, inner)
	place("InnerFirst", {"reset_priority": -6}, outer)
	place("DeepInTheTree", {"reset_priority": -1}, add_part("B", add_part("A")))
	await start()
	inner.reparent(level)
	rest()
	for event in ["actor_started", "restore", "actor_completed"]:
		var order := ["DeepInTheTree", "Outer", "InnerFirst", "Inner", "Innermost"]
		check_eq(journal.who(event), order, event)


func test_stable_id_breaks_ties() -> void:
	for index in 12:
		place("Rat%d" % index)
	await start()
	var by_id := Array(world.get_actor_ids()).map(func(id): return journal.names[id])
	rest()
	check_eq(journal.who("restore"), by_id)
	for name: String in by_id:
		level.get_node(name).free()
	rest()
	check_eq(journal.who("ready"), by_id)


func test_restored_actor_is_told_once_before_any_change_and_once_when_finalizing() -> void:
	var rat := place("Rat")
	await start()
	disturb(rat)
	journal.lines.clear()
	for event: String in STARTED:
		journal.on("Rat:" + event, check_disturbed.bind(rat))
	rest()
	_check_told_once("Rat", STARTED + COMPLETED)


func test_respawned_actor_hears_its_local_start_once_it_exists() -> void:
	var rat := place("Rat")
	await start()
	await kill(rat)
	rest()
	_check_told_once("Rat", STARTED + COMPLETED + ["respawned"])
	check_order(["Rat:actor_started", "Rat:ready", "Rat:node_started", "Rat:restore"])
	check_order(["Rat:ready", "Rat:script_started", "Rat:restore"])


func test_replaced_actor_gets_one_start_and_one_completion() -> void:
	var rat := place("Rat", IF_CHANGED)
	await start()
	disturb(rat)
	check_counts(rest(), {"respawned": 1})
	_check_told_once("Rat", STARTED + COMPLETED + ["respawned"])


func test_removed_actor_is_told_before_it_goes() -> void:
	await start()
	var add := spawn("Add")
	add.tree_exiting.connect(journal.note.bind("Add:going"))
	rest()
	_check_told_once("Add", STARTED + ["actor_completed"])
	for event: String in STARTED:
		check_order(["Add:" + event, "Add:going"])


func test_failed_actor_still_gets_its_completion() -> void:
	expect_error("jammed")
	place("Door").vault.failure = "jammed"
	await start()
	check_counts(rest(), {"failed": 1})
	_check_told_once("Door", STARTED + COMPLETED)


func test_actor_respawned_carries_the_id_and_the_new_node() -> void:
	var rat := place("Rat")
	await start()
	var id := await kill(rat)
	var heard := []
	world.actor_respawned.connect(func(stable_id, actor): heard.append([stable_id, actor]))
	rest()
	check_eq(heard, [[id, level.get_node("Rat")]])


func _all_phases() -> Array:
	var lines := []
	for phase in range(WsrfSubsystem.PHASE_PREPARING, FINALIZING + 1):
		lines += [opening(phase), closing(phase)]
	return lines


func _check_told_once(name: String, events: Array) -> void:
	for event: String in events:
		check_eq(journal.about(name).count(event), 1, event)
		if event in COMPLETED:
			check_order([opening(FINALIZING), "%s:%s" % [name, event], closing(FINALIZING)])


func _note_completion(_report: WsrfResetReport) -> void:
	journal.note("report_completed")
