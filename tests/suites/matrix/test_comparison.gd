extends WsrfTest
## The judge tells two node trees apart by anything that a game could notice, and by nothing else.

const Comparison := preload("res://matrix/judge/comparison.gd")
const Portrait := preload("res://matrix/portrait.gd")

const Guard := preload("fixtures/guard.gd")

var _comparison := Comparison.new()


func test_equal_trees_of_other_instances_do_not_differ() -> void:
	check_eq(await _differences_after(func(_guard: Guard) -> void: pass), [])


func test_a_wrong_value_is_found_wherever_it_is() -> void:
	var faults := {
		"health is 2, not 3": func(guard: Guard): guard.health = 2,
		"position is (0.0, 1.0)": func(guard: Guard): guard.position.y = 1,
		"bag[0][0] is 9": func(guard: Guard): guard.bag.coins[0] = 9,
		"purse.gold is 1": func(guard: Guard): guard.purse.gold = 1,
		"spare_purse is": func(guard: Guard): guard.spare_purse = Guard.Purse.new(),
		"target is Guard, not Guard/Timer#1": func(guard: Guard): guard.target = guard,
		"on_alarm is Guard.hide": func(guard: Guard): guard.on_alarm = guard.hide,
		"material.blend_mode": func(guard: Guard): guard.material.blend_mode = 1,
		"group alert": func(guard: Guard): guard.add_to_group("alert"),
		"metadata/mark": func(guard: Guard): guard.set_meta("mark", 1),
		"is_processing()": func(guard: Guard): guard.set_process(true),
		"get_time_left()": func(guard: Guard): guard.target.start(),
		"connections of": func(guard: Guard): guard.target.timeout.disconnect(guard.wake),
	}
	for sign_of_fault: String in faults:
		check_has(await _differences_after(faults[sign_of_fault]), sign_of_fault)


func test_a_wrong_set_of_nodes_is_found() -> void:
	var faults := {
		"Guard/Timer#1 is missing": func(guard: Guard): guard.target.queue_free(),
		"Guard/Node#1 is extra": func(guard: Guard): guard.add_child(Node.new()),
		"children is": func(guard: Guard): guard.move_child(guard.target, -1),
	}
	for sign_of_fault: String in faults:
		check_has(await _differences_after(faults[sign_of_fault]), sign_of_fault)


func test_a_float_may_lie_between_the_samples_but_not_beyond() -> void:
	var samples := [_at(1.0), _at(2.0), _at(3.0)]
	check_eq(_comparison.differences(_at(2.5), samples), [])
	for wrong: float in [0.9, 3.1, NAN]:
		check_has(_comparison.differences(_at(wrong), samples), "x is")


func test_what_moved_may_stop_one_step_off_but_a_jump_is_no_step() -> void:
	_comparison.strides = [[_at(1.0), _at(2.0), _at(3.0)], [_at(3.0), _at(3.0), _at(50.0)]]
	check_eq(_comparison.differences(_at(6.0), [_at(5.0)]), [])
	check_has(_comparison.differences(_at(6.5), [_at(5.0)]), "x is")


func test_steady_only_passes_over_what_changes_and_nothing_else() -> void:
	_comparison.steady_only = true
	check_eq(_comparison.differences(_at(9.0), [_at(1.0), _at(2.0)]), [])
	check_has(_comparison.differences(_at(9.0), [_at(1.0), _at(1.0)]), "x is")


func _at(x: float) -> Dictionary:
	return {"Guard": {"x": x}}


func _differences_after(fault: Callable) -> Array[String]:
	var right: Guard = await enter(Guard.new())
	var wrong: Guard = await enter(Guard.new())
	fault.call(wrong)
	return _comparison.differences(Portrait.of({"Guard": wrong}), [Portrait.of({"Guard": right})])
