extends "../capture/fixtures/actor_test.gd"
## The manual's capturer, listed in the project settings as the manual says.

const SETTINGS := {"wsrf/capture/providers": ["res://examples/path_provider.gd"]}
const PathCapturer := preload("res://examples/path_capturer.gd")


func test_a_reshaped_curve_is_restored_in_place() -> void:
	var curve := await _stage()
	curve.set_point_position(0, Vector3.DOWN)
	curve.remove_point(1)
	curve.closed = false
	rest_cleanly()
	check_eq(at("Actor/Rope").curve, curve)
	_check_authored(curve)


func test_a_curve_that_was_taken_away_returns() -> void:
	await _stage()
	at("Actor/Rope").curve = null
	rest_cleanly()
	_check_authored(at("Actor/Rope").curve)


func test_a_path_that_had_no_curve_loses_the_one_it_was_given() -> void:
	var path := place(Path3D.new())
	await begin()
	path.curve = Curve3D.new()
	rest_cleanly()
	check_eq(path.curve, null)


func test_an_unchanged_curve_is_not_touched() -> void:
	var curve := await _stage()
	var changes := []
	curve.changed.connect(func(): changes.append(true))
	rest_cleanly()
	check_eq(changes, [])


func test_a_reshaped_curve_counts_as_a_change_for_recreate() -> void:
	var curve := await _stage()
	set_recreate(at("Actor"), WsrfResetPolicy.RECREATE_IF_CHANGED)
	check_eq(rest_cleanly().respawned, 0)
	curve.remove_point(1)
	check_eq(rest_cleanly().respawned, 1)
	_check_authored(at("Actor/Rope").curve)


func test_a_curve_is_saved() -> void:
	var curve := await _stage()
	curve.add_point(Vector3(7, 7, 7))
	check(rest_and_load_back().was_successful())
	check_eq(curve.point_count, 4)
	check_eq(curve.get_point_position(3), Vector3(7, 7, 7))


func test_a_foreign_payload_is_answered_with_an_error() -> void:
	await _stage()
	check_has(PathCapturer.new().call("_restore", at("Actor"), at("Actor/Rope"), 5, 1), "curve")


func _stage() -> Curve3D:
	var rope := Path3D.new()
	rope.curve = Curve3D.new()
	# Only the capturer restores a curve that has a path.
	rope.curve.take_over_path("res://rope_curve.tres")
	rope.curve.add_point(Vector3.ZERO)
	rope.curve.add_point(Vector3(4, 0, 0), Vector3.LEFT, Vector3.BACK)
	rope.curve.add_point(Vector3(4, 0, 4))
	rope.curve.set_point_tilt(1, 0.5)
	rope.curve.closed = true
	place(holding("Rope", rope))
	await begin()
	return rope.curve


func _check_authored(curve: Curve3D) -> void:
	check_eq([curve.point_count, curve.closed], [3, true])
	check_eq([curve.get_point_position(0), curve.get_point_position(1).x], [Vector3.ZERO, 4])
	check_eq([curve.get_point_in(1), curve.get_point_out(1)], [Vector3.LEFT, Vector3.BACK])
	check_eq(curve.get_point_tilt(1), 0.5)
