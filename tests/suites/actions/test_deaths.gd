extends "fixtures/action_test.gd"
## A death through an animation whose end has a listener, or that has a key which frees the actor.

const Mortal := preload("fixtures/mortal.gd")
const DEATHS := ["die_by_handler", "die_by_sprite", "die_by_key", "die_by_lambda", "die_under_tree"]


func test_a_departure_does_not_undo_a_death() -> void:
	await _start_dying("enemy")
	await leave_and_return()
	await frames()
	check_eq(DEATHS.filter(actor), [])


func test_a_rest_does_not_undo_the_death_of_a_boss() -> void:
	await _start_dying("boss_until_defeated")
	rest()
	await seconds(2.0)
	check_eq(DEATHS.filter(actor), [])


func test_a_save_has_the_death_of_a_boss() -> void:
	await _start_dying("boss_until_defeated")
	var save := WorldStateSubsystem.export_persistent_snapshot()
	WorldStateSubsystem.clear_session()
	await frames(2)
	check_eq(DEATHS.filter(actor), DEATHS, "a new game")
	WorldStateSubsystem.import_persistent_snapshot(save)
	await seconds(2.0)
	check_eq(DEATHS.filter(actor), [])


func test_a_rest_calls_off_the_death_of_an_enemy() -> void:
	await _start_dying("enemy")
	rest()
	await seconds(2.0)
	check_eq(DEATHS.filter(actor), DEATHS)


func _start_dying(preset: String) -> void:
	var cast := {}
	for death: String in DEATHS:
		cast[death] = {"preset": preset, "script": Mortal}
	await open(cast)
	for death: String in DEATHS:
		actor(death).call(death)
	await frames(5)
