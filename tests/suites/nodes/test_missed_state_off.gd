extends "../capture/fixtures/actor_test.gd"

const SETTINGS := {"wsrf/debug/warn_of_missed_state": false}


func test_the_setting_turns_the_warnings_off() -> void:
	var body: RigidBody3D = place(RigidBody3D.new())
	await begin()
	body.linear_damp = 3.0
	rest_cleanly()
	check_eq(body.linear_damp, 3.0)
