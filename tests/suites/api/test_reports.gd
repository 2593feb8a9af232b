extends "res://suites/reset/fixtures/world_test.gd"
## Requests going in and reports coming out.


func test_each_reset_has_its_own_operation_id() -> void:
	var first := rest().operation_id
	check(is_uuid(first), first)
	check(first != rest().operation_id)


func test_report_of_a_plain_reset_is_complete_on_return() -> void:
	place("Rat")
	await start()
	journal.on("Rat:restore", OS.delay_msec.bind(5))
	var report := rest()
	check(report.was_executed and report.was_successful())
	check(not report.was_queued and not report.is_pending())
	check(report.duration_ms >= 4, "the duration includes callbacks")
	check_eq([report.errors, report.warnings], [[], []])
	check_eq(typeof(report.errors), TYPE_PACKED_STRING_ARRAY)
	check_eq(typeof(report.warnings), TYPE_PACKED_STRING_ARRAY)


func test_report_prints_as_one_readable_line() -> void:
	for index in 17:
		place("Rat%d" % index)
	await start()
	var line := str(rest())
	check_has(line, "17")
	check_has(line, "restored")
	check("\n" not in line)


func test_refusal_prints_differently_from_an_empty_reset() -> void:
	expect_error("reason")
	var line := str(world.reset_world(""))
	check_has(line, "refused")
	check("\n" not in line)


func test_reset_of_an_empty_world_succeeds() -> void:
	var report := rest()
	check_counts(report)
	check(report.was_successful())


func test_shorthands_fill_in_the_request() -> void:
	var rat := place("Rat", {"regions": ["Keep"]})
	await start()
	world.reset_world("Rest", level)
	check_eq(_fields(rat.vault.request), ["Rest", "", level, true, ""])
	world.reset_world_region("Keep", "Manual", "bonfire", false)
	check_eq(_fields(rat.vault.request), ["Manual", "Keep", "bonfire", false, ""])
	world.reset_world_region_in_context("Keep", "Rest", rat, 7)
	check_eq(_fields(rat.vault.request), ["Rest", "Keep", 7, true, world.get_container_id(level)])


func test_request_reaches_listeners_with_its_label_and_initiator() -> void:
	var rat := place("Rat")
	await start()
	var request := make_request()
	request.context = "[b]50% {done}[/b]"
	request.initiator = level
	check_counts(world.request_reset(request), {"restored": 1})
	check_eq([rat.vault.request.context, rat.vault.request.initiator], [request.context, level])


func test_request_can_be_used_again() -> void:
	place("Rat")
	await start()
	var request := make_request()
	var reports := [world.request_reset(request), world.request_reset(request)]
	check(reports[0] != reports[1])
	check_counts(reports[1], {"restored": 1})


func test_completion_signals_carry_the_returned_report_already_filled_in() -> void:
	place("Rat")
	await start()
	var heard := []
	var listen := func(_request, report):
		heard.append([report, report.restored, report.was_executed])
	world.region_reset_completed.connect(listen)
	world.world_reset_completed.connect(listen)
	var report := rest_in("Default")
	check_eq(heard, [[report, 1, true], [report, 1, true]])


func _fields(request: WsrfResetRequest) -> Array:
	var names := ["reason", "region", "initiator", "include_child_regions", "container_context"]
	return names.map(request.get)
