extends "../capture/fixtures/actor_test.gd"
## A set-up that enters a first state in a deferred call does not undo what a respawn restored.

const LateStarter := preload("fixtures/late_starter.gd")


func test_a_load_that_respawns_keeps_the_saved_animation_and_processing() -> void:
	await _open_idle()
	at("Frog").enter("walk")
	var bytes := WorldStateSubsystem.export_persistent_snapshot(true)
	at("Frog").free()
	WorldStateSubsystem.import_persistent_snapshot(bytes)
	await frames(2)
	check_eq(_describe(), ["walk", true, "walk", true])


func test_a_respawn_whose_set_up_takes_another_branch_is_at_its_baseline() -> void:
	await _open_idle()
	at("Frog").free()
	LateStarter.first_state = "walk"
	rest()
	await frames(2)
	check_eq(_describe(), ["idle", false, "idle", false])


func _open_idle() -> void:
	LateStarter.first_state = "idle"
	await open("res://suites/respawn/fixtures/late_starter.tscn")
	await frames()


func _describe() -> Array:
	var animation := String(at("Frog/Player").current_animation)
	var frog := at("Frog")
	return [frog.state, frog.is_physics_processing(), animation, at("Frog/Sprite").flip_h]
