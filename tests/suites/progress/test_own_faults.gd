extends "../streaming/fixtures/world_test.gd"
## A panic of WSRF's is reported as that, and ends its report. Only the debug library can be asked
## for one.

const EDITOR_BINARY_ONLY := true


func test_panic_in_one_actors_step_fails_that_actor() -> void:
	var report := await _rest_with_panic_in("task")
	check(report.was_executed and report.failed > 0)


func test_panic_between_steps_ends_the_report() -> void:
	check(not (await _rest_with_panic_in("phase")).was_successful())


func test_panic_in_planning_ends_the_report() -> void:
	check(not (await _rest_with_panic_in("plan")).was_successful())


func test_queued_operation_that_panics_completes() -> void:
	await open()
	var reports := []
	var ask := func(_request, _report):
		Engine.set_meta("_wsrf_panic_in", "plan")
		reports.append(rest())
		reports.append(listen([reports[0].completed]))
	world.world_reset_completed.connect(ask, CONNECT_ONE_SHOT)
	expect_error("a fault of its own")
	rest()
	Engine.remove_meta("_wsrf_panic_in")
	check_eq([reports[0].is_pending(), reports[1]], [false, ["completed"]])


func _rest_with_panic_in(place: String) -> WsrfResetReport:
	var level := await open()
	change(level.get_node("Rat"))
	expect_error("a fault of its own")
	Engine.set_meta("_wsrf_panic_in", place)
	var report := rest()
	Engine.remove_meta("_wsrf_panic_in")
	check(not report.is_pending())
	check_has(report.errors, "a fault of its own")
	check_eq(world.get_reset_operation_state(), WsrfSubsystem.PHASE_IDLE)
	check(rest().was_successful(), "the next reset")
	check_authored(level.get_node("Rat"), 1)
	return report
