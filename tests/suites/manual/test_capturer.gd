extends "fixtures/example_test.gd"
## The capturer of curves. `capturers/test_path_example.gd` goes further.

const SETTINGS := {"wsrf/capture/providers": ["res://examples/path_provider.gd"]}


func test_a_reset_brings_back_a_curve() -> void:
	var rope := Path3D.new()
	rope.curve = Curve3D.new()
	rope.curve.add_point(Vector3.ZERO)
	rope.curve.add_point(Vector3.ONE)
	var level := make_level()
	make_actor(level, "Rope", rope)
	# That leaves the curve to the capturer.
	state_of(rope).excluded_properties = ["curve"]
	await enter(level)
	rope.curve.remove_point(1)
	check(rest().was_successful())
	if check_eq(rope.curve.point_count, 2):
		check_eq(rope.curve.get_point_position(1), Vector3.ONE)
