extends "fixtures/barracks_test.gd"
## Connections and node references that cross a respawned actor's boundary.

const Bell := preload("fixtures/bell.gd")
const Recruit := preload("fixtures/recruit.gd")
const SERGEANT := "Yard/Instanced"


func test_editor_connections_into_the_actor_are_remade_with_binds_and_flags() -> void:
	await open(BARRACKS)
	await respawn([SERGEANT, "Yard/Inherited", "Yard/Editable"])
	at("Bell").rang.emit()
	check_eq(Journal.take("heard"), ["Instanced hears bell"])
	check(not at("Yard/Editable/Torch").visible, "a component's native method is called")
	await frames()
	check_eq(Journal.take("heard"), ["Inherited hears echo"], "the deferred one")


func test_editor_connections_out_of_the_actor_are_remade() -> void:
	await open(BARRACKS)
	await respawn([SERGEANT, "Yard/Editable"])
	at(SERGEANT).alerted.emit()
	at("Yard/Editable/Clock").timeout.emit()
	check_eq(Journal.take("answered"), ["sergeant", "clock"])


func test_a_connection_is_remade_when_its_ends_died_at_different_times() -> void:
	await open(BARRACKS)
	at("Yard/Inline").alerted.connect(at(SERGEANT).hear.bind("inline"))
	state_of(at(SERGEANT)).capture_baseline()
	await destroy(["Yard/Inline"])
	await destroy([SERGEANT])
	rest_cleanly()
	at(SERGEANT).alerted.emit()
	at("Yard/Inline").alerted.emit()
	check_eq(Journal.take("heard"), ["Inline hears sergeant", "Instanced hears inline"])


func test_connections_from_code_are_remade_both_ways_and_only_once() -> void:
	await open(BARRACKS)
	at("Tower/Bell").rang.connect(at("Yard/Inline").hear.bind("code"))
	at("Yard/Inline").alerted.connect(at("Tower/Bell").answer.bind("code"))
	for _lap in 3:
		await respawn(["Yard/Inline"])
	at("Tower/Bell").rang.emit()
	at("Yard/Inline").alerted.emit()
	check_eq(Journal.take("heard"), ["Lookout hears tower", "Inline hears code"])
	check_eq(Journal.take("answered"), ["code"])


func test_a_lambda_of_someone_else_hears_the_new_actor() -> void:
	await open(BARRACKS)
	var heard := []
	at(SERGEANT).alerted.connect(func(): heard.append("alert"))
	await respawn([SERGEANT])
	at(SERGEANT).alerted.emit()
	check_eq(heard, ["alert"])


func test_a_signal_that_is_passed_on_to_another_is_passed_on_by_the_new_actor() -> void:
	await open(BARRACKS)
	var heard := []
	var bell := add(level, "Spare", Bell.new())
	bell.rang.connect(func(): heard.append("rang"))
	at(SERGEANT).alerted.connect(bell.rang.emit)
	for _lap in 2:
		await respawn([SERGEANT])
	at(SERGEANT).alerted.emit()
	check_eq(heard, ["rang"])


func test_a_signal_that_is_passed_on_keeps_its_bound_values_but_never_an_old_node() -> void:
	await open(BARRACKS)
	var heard := []
	var told := Signal(level, "told")
	level.add_user_signal("told")
	told.connect(func(what): heard.append(what))
	at(SERGEANT).alerted.connect(told.emit.bind("word"))
	at("Yard/Inline").alerted.connect(told.emit.bind(at("Yard/Inline")))
	await respawn([SERGEANT, "Yard/Inline"])
	at(SERGEANT).alerted.emit()
	at("Yard/Inline").alerted.emit()
	check_eq(heard, ["word"])


func test_a_signal_that_is_passed_on_within_the_actor_goes_with_the_old_node() -> void:
	await open(BARRACKS)
	at(SERGEANT).renamed.connect(at(SERGEANT).alerted.emit)
	await respawn([SERGEANT])
	check_eq(at(SERGEANT).renamed.get_connections(), [])


func test_an_argument_bound_to_the_old_actor_is_bound_to_the_new() -> void:
	await open(BARRACKS)
	at("Yard/Inline").alerted.connect(at("Bell").answer.bind(at("Yard/Inline")))
	await respawn(["Yard/Inline"])
	at("Yard/Inline").alerted.emit()
	check_eq(Journal.take("answered"), [at("Yard/Inline")])


func test_unbound_arguments_and_one_shot_flags_are_kept() -> void:
	await open(BARRACKS)
	var actor := at("Yard/Inline")
	at("Yard/Well").child_entered_tree.connect(actor.hear.unbind(1), CONNECT_ONE_SHOT)
	await respawn(["Yard/Inline"])
	add(at("Yard/Well"), "Bucket")
	add(at("Yard/Well"), "Rope")
	check_eq(Journal.take("heard"), ["Inline hears bell"])


func test_a_listener_to_tree_exited_hears_each_death() -> void:
	await open(BARRACKS)
	at("Yard/Inline").tree_exited.connect(at("Bell").answer.bind("gone"))
	for _lap in 2:
		await respawn(["Yard/Inline"])
		check_eq(Journal.take("answered"), ["gone"])


func test_what_ready_connects_is_not_doubled() -> void:
	add(level, "Bell", Bell.new())
	place(Recruit.new(), "Recruit")
	await begin()
	set_recreate(at("Recruit"), WsrfResetPolicy.RECREATE_IF_CHANGED)
	await respawn(["Recruit"])
	at("Recruit").position = Vector3.ONE
	check_eq(rest_cleanly().respawned, 1)
	await frames()
	Journal.clear()
	at("Bell").rang.emit()
	at("Recruit").hide()
	check_eq([Journal.take("method"), Journal.take("lambda")], [["Recruit"], ["Recruit"]])
	check_eq(Journal.take("answered"), [at("Recruit")])


func test_a_connection_whose_other_end_is_gone_is_dropped_quietly() -> void:
	await open(BARRACKS)
	await destroy([SERGEANT])
	await destroy(["Bell"])
	check(rest().was_successful())
	at(SERGEANT).alerted.emit()
	check_eq(Journal.take("heard"), ["Inline hears sergeant"])


func test_a_replaced_actor_no_longer_hears_anything() -> void:
	await open(BARRACKS)
	at(SERGEANT + "/Cloak").free()
	check_eq(rest_cleanly().respawned, 1)
	at("Bell").rang.emit()
	check_eq(Journal.take("heard"), ["Instanced hears bell"])


func test_exported_references_from_the_actor_point_at_living_nodes() -> void:
	await open(BARRACKS)
	await respawn([SERGEANT, "Yard/Inherited"])
	var sergeant := at(SERGEANT)
	check_eq(sergeant.post, at("Yard/Well"))
	check_eq(sergeant.allies, [at("Yard/Inherited"), at("Yard/Inline")])
	check_eq(sergeant.allies.get_typed_class_name(), "Node3D")
	check_eq(sergeant.duties.get("ring"), at("Bell"))
	check_eq(at("Yard/Inherited").post, at("Yard/Inherited/Plume"))


func test_an_exported_reference_finds_a_target_that_has_moved() -> void:
	await open(BARRACKS)
	var well := at("Yard/Well")
	well.reparent(at("Tower"))
	await respawn([SERGEANT])
	check_eq(at(SERGEANT).post, well)


func test_exported_references_of_scenery_point_at_the_new_actor() -> void:
	await open(BARRACKS)
	for _lap in 2:
		await respawn(GUARDS)
		var bell := at("Bell")
		check_eq([bell.keeper, bell.beacon], [at(SERGEANT), at("Yard/Inline/Torch")])
		check_eq(bell.watch, [at(SERGEANT), at("Yard/Well"), at("Yard/Inherited")])
		check_eq(bell.shifts.get("night"), at("Yard/Editable"))
		check_eq(at("Keep/Bell").watch, [at("Keep/Archer"), at("Keep/Lookout")])


func test_an_exported_reference_that_the_game_pointed_elsewhere_stays() -> void:
	await open(BARRACKS)
	at("Bell").keeper = at("Yard/Well")
	await respawn([SERGEANT])
	check_eq(at("Bell").keeper, at("Yard/Well"))


func test_an_exported_reference_of_an_unselected_actor_points_at_the_new_actor() -> void:
	await open(BARRACKS)
	state_of(at("Yard/Inline")).reset_policy = load("res://addons/wsrf/presets/shortcut.tres")
	await respawn([SERGEANT])
	check_eq(at("Yard/Inline").allies, [at(SERGEANT)])


func test_unique_names_lead_to_the_new_nodes() -> void:
	await open(BARRACKS)
	await respawn(GUARDS)
	var found := {
		"%Instanced": SERGEANT,
		"%Badge": SERGEANT + "/Badge",
		"%Torch": "Yard/Inline/Torch",
		"Yard/Instanced/%Torch": SERGEANT + "/Torch",
		"Tower/%Lookout": "Tower/Lookout",
		"Keep/%Torch": "Keep/Archer/Torch",
	}
	for unique: String in found:
		check(at(unique) != null and at(unique) == at(found[unique]), unique)


func test_actor_respawned_hands_over_a_ready_actor() -> void:
	await open(BARRACKS)
	var id := id_of(at(SERGEANT))
	var told := []
	WorldStateSubsystem.actor_respawned.connect(
		func(stable_id, actor): told.append([stable_id, actor, actor.is_node_ready()])
	)
	await respawn([SERGEANT])
	check_eq(told, [[id, at(SERGEANT), true]])
