extends "fixtures/barracks_test.gd"
## When a reset swaps a living actor for a new one.

const Doomed := preload("fixtures/doomed.gd")
const SERGEANT := "Yard/Instanced"
const IF_INCOMPLETE := WsrfResetPolicy.RECREATE_IF_INCOMPLETE
const IF_CHANGED := WsrfResetPolicy.RECREATE_IF_CHANGED
const NEVER := WsrfResetPolicy.RECREATE_NEVER


func test_an_untouched_actor_is_never_replaced() -> void:
	await open(BARRACKS)
	await frames(10)
	for mode in [IF_INCOMPLETE, IF_CHANGED, NEVER]:
		for path: String in GUARDS:
			set_recreate(at(path), mode)
		check_eq(rest_cleanly().restored, GUARDS.size(), "mode %d" % mode)


func test_only_if_changed_replaces_an_actor_for_a_changed_value() -> void:
	await open(BARRACKS)
	for mode in [IF_INCOMPLETE, NEVER, IF_CHANGED]:
		set_recreate(at(SERGEANT), mode)
		at(SERGEANT).health = 1
		check_eq(await _is_replaced(), mode == IF_CHANGED, "mode %d" % mode)
		check_eq(at(SERGEANT).health, 10)
	check_eq(await _is_replaced(), false, "at the next reset")


func test_an_actor_that_lost_a_component_of_its_scene_is_replaced() -> void:
	await open(BARRACKS)
	for mode in [IF_INCOMPLETE, IF_CHANGED]:
		for part in ["/Cloak", "/Badge"]:
			set_recreate(at(SERGEANT), mode)
			await destroy([SERGEANT + part])
			check_eq(await _is_replaced(), true, "mode %d" % mode)
			check(at(SERGEANT + part) != null, part + " is back")


func test_a_component_queued_for_deletion_counts_as_lost() -> void:
	await open(BARRACKS)
	at(SERGEANT + "/Cloak").queue_free()
	check_eq(await _is_replaced(), true)
	check(at(SERGEANT + "/Cloak") != null, "the cloak is back")


func test_a_component_that_left_the_actor_counts_as_lost() -> void:
	await open(BARRACKS)
	at(SERGEANT + "/Cloak").reparent(level)
	check(rest().was_successful())
	check(at(SERGEANT + "/Cloak") != null, "it has a cloak again")


func test_a_lost_component_that_code_made_is_made_again_in_the_same_actor() -> void:
	await open(BARRACKS)
	await destroy([SERGEANT + "/Shadow"])
	check_eq(await _is_replaced(), false)
	check(at(SERGEANT + "/Shadow") != null, "it has a shadow again")


func test_never_warns_of_a_lost_component_and_restores_the_rest() -> void:
	await open(BARRACKS)
	set_recreate(at(SERGEANT), NEVER)
	await _check_only_warns_of("Cloak")


func test_never_still_respawns_a_destroyed_actor() -> void:
	await open(BARRACKS)
	set_recreate(at(SERGEANT), NEVER)
	await respawn([SERGEANT])
	check(at(SERGEANT) != null, "it is back")


func test_a_component_lost_before_the_baseline_is_not_missed() -> void:
	await open(BARRACKS)
	await destroy([SERGEANT + "/Cloak"])
	state_of(at(SERGEANT)).capture_baseline()
	check_eq(await _is_replaced(), false)


func test_a_node_added_since_the_baseline_is_a_change() -> void:
	await open(BARRACKS)
	set_recreate(at(SERGEANT), IF_CHANGED)
	add(at(SERGEANT), "Arrow")
	check_eq([await _is_replaced(), at(SERGEANT + "/Arrow")], [true, null])


func test_a_neighbours_death_is_no_change() -> void:
	await open(BARRACKS)
	set_recreate(at("Yard/Editable"), IF_CHANGED)
	await respawn([SERGEANT])


func test_if_changed_ends_a_death_sequence() -> void:
	for death in ["die_by_timer", "die_by_tween"]:
		set_recreate(place(Doomed.new(), death), IF_CHANGED)
	await begin()
	for death in ["die_by_timer", "die_by_tween"]:
		at(death).call(death)
	await seconds(0.2)
	check_eq(rest_cleanly().respawned, 2)
	await seconds(1.0)
	check_eq(child_names(level), ["WsrfLevel", "die_by_timer", "die_by_tween"])
	check_eq(at("die_by_tween").position, Vector3.ZERO)


func test_interface_only_never_replaces() -> void:
	await open(BARRACKS)
	var policy := WsrfResetPolicy.new()
	policy.recreate = IF_CHANGED
	policy.restore_strategy = WsrfResetPolicy.STRATEGY_INTERFACE_ONLY
	state_of(at(SERGEANT)).reset_policy = policy
	at(SERGEANT).health = 1
	await destroy([SERGEANT + "/Cloak"])
	check_eq(rest().respawned, 0)
	check_eq(at(SERGEANT).health, 1)


func test_a_levels_root_is_restored_and_never_replaced() -> void:
	add(level, "State", WsrfStateNode.new()).owner = level
	await begin()
	set_recreate(level, IF_CHANGED)
	level.position = Vector3.ONE
	check_eq(rest_cleanly().restored, 1)
	await frames()
	check_eq(level.position, Vector3.ZERO)


## Rests, and tells whether the sergeant is a new node and the old one is freed.
func _is_replaced() -> bool:
	var old := at(SERGEANT)
	var report := rest_cleanly()
	await frames()
	var replaced := not is_instance_valid(old)
	check_eq(report.respawned, int(replaced), "respawned")
	return replaced


func _check_only_warns_of(part: String) -> void:
	var sergeant := at(SERGEANT)
	sergeant.health = 1
	await destroy([SERGEANT.path_join(part)])
	var report := rest()
	check(report.was_successful())
	check_has(report.warnings, part)
	check_eq([at(SERGEANT), at(SERGEANT.path_join(part)), sergeant.health], [sergeant, null, 10])
