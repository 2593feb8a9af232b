extends "fixtures/whole_test.gd"
## A load of the whole game brings a waiting function back to its `await`.

const SENTRIES := ["Sentry", "Guard", "Scout", "Recruit"]


func test_a_loop_of_set_up_goes_on_from_its_await_with_the_time_that_was_left() -> void:
	await check_each_way("camp", seconds.bind(7.0), _check_marching, LOADS)


func test_a_new_game_starts_each_loop_over_whoever_began_it() -> void:
	await start("camp")
	await seconds(7.0)
	await WorldStateSubsystem.clear_session().wait()
	await seconds(3.0)
	check_eq(values(SENTRIES, "marches"), [1, 1, 1, 1])
	await start_over()


func test_a_loop_is_saved_again_right_after_a_load() -> void:
	await start("camp")
	await seconds(7.0)
	for lap in 2:
		await save_game()
		await continue_game()
	await _check_marching("two loads")
	await start_over()


func test_a_loop_that_has_just_begun_runs_once_after_a_load() -> void:
	await start("camp")
	await save_game()
	await load_game()
	await seconds(3.0)
	_check_marches(1, "load")
	await start_over()


func test_a_talk_goes_on_from_its_line_and_pays_once() -> void:
	await check_each_way("story", _talk_to_the_last_line, _check_last_line, LOADS)


func test_a_function_of_an_object_that_play_has_made_goes_on() -> void:
	await check_each_way("story", func(): level.begin_line(), _check_line_is_read, LOADS)


func test_an_older_save_ends_the_function_of_such_an_object() -> void:
	await start("story")
	await save_game()
	level.begin_line()
	var kept: RefCounted = level.line
	await load_game()
	level.pressed.emit()
	check_eq([level.said, level.line == kept], [[], false])
	await start_over()


func test_a_function_that_waits_for_a_box_of_its_own_making_has_one_box() -> void:
	await check_each_way("story", func(): level.offer(), _check_box_closes, LOADS)


func test_a_function_waits_again_for_an_answer_that_it_had_got() -> void:
	await start("story")
	level.quiz()
	level.answered.emit(1)
	await save_game()
	await load_game()
	level.answered.emit(2)
	level.pressed.emit()
	check_eq(level.said, [2])
	await start_over()


func test_a_function_that_will_not_wait_again_is_named() -> void:
	await start("story")
	level.ask()
	await save_game()
	expect_warning("ask() was waiting when the game was saved")
	await load_game()
	check_eq(level.pressed.get_connections(), [])
	await start_over()


func test_a_function_with_parameters_is_named_by_the_save() -> void:
	await start("story")
	level.greet("You")
	var report := await written(world.save_game(SAVE))
	check_has("".join(report.warnings), "greet() is still awaiting pressed")
	await load_game()
	check_eq([level.said, level.pressed.get_connections()], [["You"], []])
	await start_over()


func test_a_node_keeps_its_state_even_if_its_wait_is_lost() -> void:
	await start("camp")
	at("Sentry").stand_guard(30.0)
	var report := await written(world.save_game(SAVE))
	check_has("".join(report.warnings), "comes back without the rest of that")
	await continue_game()
	check_eq(at("Sentry").position.x, 30.0)
	await start_over()


func _check_marching(way: String) -> void:
	_check_marches(2, way)
	await seconds(0.5)
	check_eq(values(SENTRIES, "doing").count("marching"), SENTRIES.size(), way)
	await seconds(0.75)
	check_eq(values(SENTRIES, "doing").count("resting"), SENTRIES.size(), way)
	await seconds(2.0)
	_check_marches(3, way)


func _check_marches(each: int, way: String) -> void:
	check_eq(values(SENTRIES, "marches"), [each, each, each, each], way)
	check_eq([score.count, bullets().size()], [4 * each, 4 * each], way)


func _talk_to_the_last_line() -> void:
	level.talk()
	await seconds(1.0)
	level.pressed.emit()
	level.pressed.emit()


func _check_last_line(way: String) -> void:
	await seconds(1.0)
	check_eq([level.said, level.gold], [["Hello", "Take this", "Farewell"], 111], way)
	level.pressed.emit()
	check_eq([level.said.slice(3), level.gold], [["The end"], 111], way)


func _check_line_is_read(way: String) -> void:
	level.pressed.emit()
	check_eq(level.said, ["Line", "Read"], way)


func _check_box_closes(way: String) -> void:
	check_eq(level.get_children(), [level.box], way)
	level.box.closed.emit()
	await frames()
	check_eq([level.get_children(), level.said], [[], ["Closed"]], way)
