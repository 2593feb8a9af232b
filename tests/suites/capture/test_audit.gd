extends "fixtures/actor_test.gd"

const SETTINGS := {"wsrf/debug/audit": true}
const Goblin := preload("fixtures/goblin.gd")


func test_an_untouched_actor_has_nothing_to_list() -> void:
	_build()
	await begin()
	check_eq(_audit(), [])


func test_changes_that_a_reset_undoes_are_not_listed() -> void:
	var goblin := _build()
	await begin()
	goblin.position = Vector3.ONE
	goblin.rotation.y = 1.0
	goblin.speed = 7.0
	at("Actor/Lamp").light_energy = 9.0
	check_eq(_audit(), [])


func test_each_change_that_a_reset_leaves_gets_one_line() -> void:
	expect_missed_state("process_priority")
	expect_missed_state("process_physics_priority")
	var goblin := _build()
	await begin()
	goblin.process_priority = 4
	at("Actor/Lamp").process_physics_priority = 12
	for moment in ["before a reset", "after it"]:
		check_eq(_audit().size(), 2, moment)
		for word in ["process_priority", "Lamp", "process_physics_priority"]:
			check_has(_audit(), word, moment)
		rest_cleanly()


func test_an_extra_property_is_not_listed_and_an_excluded_one_is() -> void:
	var goblin := _build()
	state_of(goblin).extra_properties = ["Lamp:process_physics_priority"]
	state_of(goblin).excluded_properties = ["speed"]
	await begin()
	at("Actor/Lamp").process_physics_priority = 12
	goblin.speed = 7.0
	check_eq(_audit().size(), 1)
	check_has(_audit(), "speed")


func test_a_new_baseline_starts_a_new_audit() -> void:
	var goblin := _build()
	await begin()
	goblin.process_priority = 4
	state_of(goblin).capture_baseline()
	check_eq(_audit(), [])


func test_a_respawned_actor_can_be_audited() -> void:
	_build()
	await begin()
	await destroy(["Actor"])
	rest_cleanly()
	await frames()
	check_eq(_audit(), [])
	at("Actor/Lamp").process_physics_priority = 12
	check_has(_audit(), "process_physics_priority")


func _build() -> Node:
	var goblin := Goblin.new()
	add(goblin, "Lamp", OmniLight3D.new())
	return place(goblin)


func _audit() -> PackedStringArray:
	return WorldStateSubsystem.audit_actor(id_of(at("Actor")))
