extends "../slots/fixtures/slot_test.gd"
## `await report.wait()` gives the finished report, whatever state the report was in.


func test_a_complete_reset_is_given_at_once() -> void:
	await open()
	var report := rest()
	_check_at_once(report)
	check(report.was_successful())


func test_a_refused_reset_or_load_is_given_at_once() -> void:
	expect_error("reason")
	expect_error("nowhere.save")
	var path := fresh_path("nowhere.save")
	for report: WsrfResetReport in [
		world.reset_world(""), world.load_from_file(path), world.continue_game(path)
	]:
		_check_at_once(report)
		check_refused(report)


func test_a_reset_with_a_budget_is_given_to_each_waiter_when_it_ends() -> void:
	var level := await open()
	change(level.get_node("Rat"))
	var report := _rest_slowly()
	await _check_when_it_ends(report)
	check_eq([report.was_successful(), report.progress], [true, 1.0])
	check_authored(level.get_node("Rat"), 1)


func test_a_reset_that_is_queued_behind_another_is_given_after_it() -> void:
	await open()
	var reports := [_rest_slowly(), rest()]
	var given := []
	_wait_into(reports[1], given)
	_wait_into(reports[0], given)
	await reports[1].wait()
	check_eq(given, [[reports[0], false], [reports[1], false]])


func test_a_waiter_keeps_a_report_that_nothing_else_holds() -> void:
	await open()
	var reset: WsrfResetReport = await _rest_slowly().wait()
	check(reset.was_successful())
	var save: WsrfSaveReport = await world.save_game(fresh_path()).wait()
	check_eq([save.is_pending(), save.error], [false, OK])


func test_waiting_from_a_signal_of_the_reset_itself_ends() -> void:
	await open()
	var given := []
	world.world_reset_completed.connect(func(_request, report): _wait_into(report, given))
	var reports := [rest(), _rest_slowly()]
	await reports[1].wait()
	check_eq(given, [[reports[0], false], [reports[1], false]])


func test_waiting_again_from_the_reports_own_signal_ends() -> void:
	await open()
	for report: RefCounted in [_rest_slowly(), world.save_game(fresh_path())]:
		var given := []
		report.completed.connect(_wait_into.bind(given))
		await report.wait()
		check_eq(given, [[report, false]])


func test_a_background_save_is_given_to_each_waiter_once_it_is_on_the_disk() -> void:
	await open()
	var path := fresh_path()
	var report := world.save_game(path)
	await _check_when_it_ends(report)
	check_eq([report.error, world.read_save_info(path).is_empty()], [OK, false])


func test_a_save_that_waits_for_a_busy_actor_is_given_after_the_action() -> void:
	var gate: Node3D = (await open()).get_node("Gate")
	ride(gate)
	await _check_when_it_ends(world.save_game(fresh_path()))
	check_eq(gate.position.y, 10.0)


func test_a_save_that_fails_in_the_background_is_given_with_its_error() -> void:
	await open()
	var file := fresh_path("not_a_folder")
	write_file(file, PackedByteArray([1]))
	expect_error("not_a_folder")
	var report := world.save_game(file.path_join("slot.save"))
	await _check_when_it_ends(report)
	check(report.error not in [OK, ERR_BUSY], error_string(report.error))


func test_a_refused_save_is_given_at_once() -> void:
	expect_error("res://slot.save")
	var report := world.save_game("res://slot.save")
	_check_at_once(report)
	check(report.error != OK)


func test_a_continued_game_is_given_to_each_waiter_in_the_saved_scene() -> void:
	var town := (await change_scene("town")).get_instance_id()
	var path := fresh_path()
	await save_ok(path)
	await _check_when_it_ends(world.continue_game(path))
	check(not is_instance_id_valid(town), "the old scene is gone")
	check_eq(tree.current_scene.scene_file_path, scene_path("town"))


func _rest_slowly() -> WsrfResetReport:
	var request := WsrfResetRequest.new()
	request.reason = WsrfTags.REST
	request.frame_budget_ms = 0.0001
	return world.request_reset(request)


## Notes what the wait gave, and whether the report was still pending then.
func _wait_into(report: RefCounted, given: Array) -> void:
	var result: Variant = await report.wait()
	given.append([result, report.is_pending()])


func _check_at_once(report: RefCounted) -> void:
	var given := []
	for waiter in 2:
		_wait_into(report, given)
	check_eq(given, [[report, false], [report, false]], "both waiters, without a frame")


func _check_when_it_ends(report: RefCounted) -> void:
	var given := []
	for waiter in 2:
		_wait_into(report, given)
	check_eq([report.is_pending(), given], [true, []], "both wait")
	check_eq(await report.wait(), report, "a third waiter")
	await frames(2)
	check_eq(given, [[report, false], [report, false]], "each has resumed once")
	_check_at_once(report)
