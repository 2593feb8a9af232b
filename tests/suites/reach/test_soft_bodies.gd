extends "fixtures/reach_test.gd"
## A soft body comes back whole, although only its points tell where it is.

const PHYSICS := true
## It falls in the few frames between an operation and the check.
const SLACK := 0.7


func test_a_reset_a_respawn_and_a_new_game_put_it_back() -> void:
	await start("pantry")
	var fresh := _corners()
	check_near(fresh[0].y, 8.0, SLACK)
	for undo: Callable in [rest_cleanly, respawn_all, new_game]:
		await _let_it_fall()
		await undo.call()
		_check_at(fresh, undo.get_method())


func test_it_comes_back_where_it_had_fallen_to() -> void:
	await check_each_way("pantry", _let_it_fall, _check_where_it_fell, QUICK_LOADS + ["return"])


func _corners() -> Array:
	return range(4).map(at("Jelly").get_point_transform)


func _let_it_fall() -> void:
	await seconds(0.8)
	check(_corners()[0].y < 6.5, "it has fallen")
	note(_corners())


func _check_where_it_fell(way: String) -> void:
	var corners := _corners()
	check(corners[0].y < noted()[0].y + SLACK, "%s: it is at %s" % [way, corners[0]])
	check_near(corners[0] - corners[3], noted()[0] - noted()[3], 0.1, way + ": its shape")


func _check_at(corners: Array, way: String) -> void:
	for index in corners.size():
		check_near(_corners()[index], corners[index], SLACK, way)
