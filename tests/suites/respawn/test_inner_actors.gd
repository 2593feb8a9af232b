extends "fixtures/barracks_test.gd"
## Actors that were authored inside another, or carried into or out of one.
## The crate holds a OneShot gem, a resettable imp and stowaway, and a dial that ignores a rest.

const CRATE := "Shelf/Crate"
const STOREROOM := FOLDER + "storeroom.tscn"


func test_inner_actors_come_back_once_with_their_ids() -> void:
	await open(STOREROOM)
	var fresh := Portrait.new(level)
	var inner := ["Gem", "Imp", "Dial", "Stowaway"].map(CRATE.path_join)
	var ids := inner.map(at).map(id_of)
	Journal.clear()
	await _break_crate_and_rest()
	check_eq(Portrait.new(level).differences_from(fresh), [])
	check_eq(inner.map(at).map(id_of), ids)
	check_eq(Journal.take("ready Crate/Imp").size(), 1, "runs of the imp's _ready")
	check(not state_of(at(CRATE + "/Gem")).is_consumed(), "the gem is not consumed")


func test_a_consumed_pickup_stays_gone_when_its_crate_respawns() -> void:
	await open(STOREROOM)
	state_of(at(CRATE + "/Gem")).consume()
	await frames()
	for _lap in 2:
		await _break_crate_and_rest()
		check_eq(child_names(at(CRATE)), ["Lid", "Imp", "Dial", "WsrfStateNode", "Stowaway"])


func test_an_unselected_inner_actor_keeps_its_state_and_a_selected_one_does_not() -> void:
	await open(STOREROOM)
	at(CRATE + "/Dial").position = Vector3.ONE
	at(CRATE + "/Imp").health = 1
	await _break_crate_and_rest()
	check_eq([at(CRATE + "/Dial").position, at(CRATE + "/Imp").health], [Vector3.ONE, 10])


func test_an_unselected_inner_actor_that_died_by_itself_waits_for_its_own_reset() -> void:
	await open(STOREROOM)
	await destroy([CRATE + "/Dial"])
	await _break_crate_and_rest()
	check_eq(at(CRATE + "/Dial"), null)
	check(WorldStateSubsystem.reset_world(WsrfTags.ENCOUNTER_RESTART).was_successful())
	check_eq(at(CRATE + "/Dial").get_index(), 3)


func test_a_selected_inner_actor_that_died_first_respawns_in_the_new_crate() -> void:
	await open(STOREROOM)
	var fresh := Portrait.new(level)
	await destroy([CRATE + "/Imp", CRATE + "/Stowaway"])
	await _break_crate_and_rest()
	check_eq(Portrait.new(level).differences_from(fresh), [])


func test_an_inner_actor_respawns_alone_in_a_living_crate() -> void:
	await open(STOREROOM)
	var fresh := Portrait.new(level)
	var crate := at(CRATE)
	await respawn([CRATE + "/Imp", CRATE + "/Stowaway"])
	check_eq(at(CRATE), crate, "an inner actor is no lost component")
	check_eq(Portrait.new(level).differences_from(fresh), [])


func test_an_actor_inside_a_destroyed_unselected_one_is_skipped() -> void:
	await open(STOREROOM)
	state_of(at(CRATE)).reset_policy = load("res://addons/wsrf/presets/puzzle.tres")
	await destroy([CRATE])
	check_eq([rest_cleanly().skipped, at(CRATE)], [2, null])


func test_replacing_a_living_crate_keeps_what_its_inner_actors_were() -> void:
	await open(STOREROOM)
	at(CRATE + "/Dial").position = Vector3.ONE
	await destroy([CRATE + "/Lid", CRATE + "/Gem"])
	rest_cleanly()
	await frames()
	check_eq(child_names(at(CRATE)), ["Lid", "Imp", "Dial", "WsrfStateNode", "Stowaway"])
	check_eq(at(CRATE + "/Dial").position, Vector3.ONE)


func test_an_unselected_actor_that_was_carried_off_is_not_doubled() -> void:
	await open(STOREROOM)
	var dial := at(CRATE + "/Dial")
	dial.reparent(at("Porter"))
	await _break_crate_and_rest()
	check_eq([at(CRATE + "/Dial"), at("Porter/Dial")], [null, dial])
	WorldStateSubsystem.reset_world(WsrfTags.ENCOUNTER_RESTART)
	check_eq([at(CRATE + "/Dial"), at("Porter/Dial")], [dial, null], "at its own reset")


func test_a_selected_actor_that_was_carried_off_moves_into_the_new_crate() -> void:
	await open(STOREROOM)
	var fresh := Portrait.new(level)
	var imp := at(CRATE + "/Imp")
	imp.reparent(at("Porter"))
	await _break_crate_and_rest()
	check_eq(at(CRATE + "/Imp"), imp)
	check_eq(Portrait.new(level).differences_from(fresh), [])


func test_a_selected_actor_freed_with_its_carrier_respawns_at_home() -> void:
	await open(STOREROOM)
	var fresh := Portrait.new(level)
	at(CRATE + "/Imp").reparent(at("Porter"))
	await destroy(["Porter"])
	check_eq(rest_cleanly().respawned, 2)
	check_eq(Portrait.new(level).differences_from(fresh), [])


func test_a_placed_actor_is_set_down_at_its_parent_before_its_carrier_is_replaced() -> void:
	await open(STOREROOM)
	var idol := at("Shelf/Idol")
	await _check_set_down(idol, at("Shelf"))


func test_a_runtime_actor_is_set_down_in_the_level_before_its_carrier_is_replaced() -> void:
	await open(STOREROOM)
	var pet := _summon("summoned_ally")
	await frames()
	await _check_set_down(pet, level)


func test_an_actor_is_set_down_before_a_runtime_carrier_is_removed() -> void:
	await open(STOREROOM)
	var thief := _summon("enemy")
	var idol := at("Shelf/Idol")
	await frames()
	idol.reparent(thief)
	thief.position = Vector3(0, 4, 0)
	var held_at: Vector3 = idol.global_position
	check_eq(rest_cleanly().removed, 1)
	await frames()
	check_eq(at("Shelf/Idol"), idol)
	check_near(idol.global_position, held_at)


func test_an_actor_and_its_carrier_that_swapped_places_are_untangled() -> void:
	await open(STOREROOM)
	var fresh := Portrait.new(level)
	var crate := at(CRATE)
	at(CRATE + "/Imp").reparent(level)
	crate.reparent(at("Imp"))
	rest_cleanly()
	check_eq(Portrait.new(level).differences_from(fresh), [])


func _break_crate_and_rest() -> void:
	await destroy([CRATE])
	rest_cleanly()
	await frames()


func _summon(preset: String) -> Node3D:
	var summoned := holding("State", WsrfStateNode.new())
	state_of(summoned).reset_policy = load("res://addons/wsrf/presets/%s.tres" % preset)
	return add(at("Shelf"), "Summoned", summoned)


func _check_set_down(carried: Node3D, expected_parent: Node) -> void:
	carried.reparent(at("Porter/Torch"))
	at("Porter").rotate_y(1.0)
	var held_at := carried.global_transform
	at("Porter/Cloak").free()
	check_eq(rest_cleanly().respawned, 1)
	await frames()
	if check(is_instance_valid(carried), "it outlives its carrier"):
		check_eq(carried.get_parent(), expected_parent)
		check_near(carried.global_transform, held_at)
