extends "fixtures/actor_test.gd"
## A follower's script goes on from `progress`, whatever its transform says.


func test_a_follower_goes_on_from_its_baseline_after_a_reset() -> void:
	var paths := await _followers()
	_advance(paths, 50.0)
	rest_cleanly()
	_check_goes_on_from(paths, 10.0)


func test_a_follower_goes_on_from_its_baseline_after_a_respawn() -> void:
	var paths := await _followers()
	_advance(paths, 50.0)
	await destroy(paths)
	rest_cleanly()
	_check_goes_on_from(paths, 10.0)


func test_a_follower_goes_on_from_where_it_was_saved() -> void:
	var paths := await _followers()
	_advance(paths, 50.0)
	check_eq(rest_and_load_back().errors, [])
	_check_goes_on_from(paths, 60.0)


func _followers() -> Array:
	var flat := add(level, "Flat", Path2D.new())
	flat.curve = Curve2D.new()
	flat.curve.add_point(Vector2.ZERO)
	flat.curve.add_point(Vector2(100, 0))
	var deep := add(level, "Deep", Path3D.new())
	deep.curve = Curve3D.new()
	deep.curve.add_point(Vector3.ZERO)
	deep.curve.add_point(Vector3(100, 0, 0))
	make_actor(flat, "Lift", PathFollow2D.new()).progress = 10.0
	make_actor(deep, "Lift", PathFollow3D.new()).progress = 10.0
	await begin()
	return ["Flat/Lift", "Deep/Lift"]


func _advance(paths: Array, distance: float) -> void:
	for path: String in paths:
		at(path).progress += distance


func _check_goes_on_from(paths: Array, start: float) -> void:
	for step in 2:
		for path: String in paths:
			check_near(at(path).position.x, start + step, 0.3, path)
		_advance(paths, 1.0)
