extends "res://suites/reset/fixtures/world_test.gd"
## Resets that are asked for during a reset.

const CAP := 64

var _reports: Array[WsrfResetReport] = []


func test_request_during_a_reset_is_queued_and_the_same_report_is_filled_in() -> void:
	place("Rat")
	await start()
	var completed := []
	var ask := func():
		_ask()
		check_pending(_reports[0])
		check(not _reports[0].was_successful())
		_reports[0].completed.connect(completed.append, CONNECT_ONE_SHOT)
	journal.on("Rat:restore", ask)
	check_counts(rest(), {"restored": 1})
	await frames()
	check_counts(_reports[0], {"restored": 1})
	check(_reports[0].was_queued)
	check_eq(completed, _reports)


func test_request_made_while_an_actor_is_read_is_queued() -> void:
	var rat := place("Rat", {"recreate": WsrfResetPolicy.RECREATE_IF_CHANGED})
	await start()
	for read in [world.export_persistent_snapshot.bind(true), state_of(rat).capture_baseline]:
		_reports.clear()
		journal.on("Rat:capture", _ask)
		read.call()
		check_pending(_reports[0])
		await frames()
		check_counts(_reports[0], {"restored": 1})


func test_queued_resets_run_whole_and_first_in_first_out() -> void:
	await start()
	var log := []
	world.world_reset_started.connect(func(request): log.append("+" + request.reason))
	world.world_reset_completed.connect(func(request, _report): log.append("-" + request.reason))
	var ask_two := func():
		_ask("B")
		_ask("C")
		journal.on("world_started", _ask.bind("D"))
	journal.on("world_started", ask_two)
	_ask("A")
	await frames()
	check_eq(" ".join(log), "+A -A +B -B +C -C +D -D")


func test_request_from_any_moment_of_a_reset_is_queued() -> void:
	var rat := place("Rat")
	await start()
	var moments := ["world_started", "region_started", "Rat:actor_started", "Rat:write"]
	moments += ["Rat:restore", "Rat:script_completed", "region_completed", "world_completed"]
	for moment: String in moments:
		disturb(rat)
		journal.on(moment, func(): check_pending(_ask()))
		rest_in("Default")
		await frames()
		check_counts(_reports.pop_back(), {"restored": 1}, moment)


func test_pending_report_can_be_awaited() -> void:
	place("Rat")
	await start()
	var waiter := func():
		var report := rest()
		if report.is_pending():
			await report.completed
		_reports.append(report)
	journal.on("Rat:restore", waiter)
	rest()
	await frames()
	check_counts(_reports[0], {"restored": 1})


func test_queued_reset_runs_even_if_nobody_keeps_its_report() -> void:
	await start()
	journal.on("world_started", rest)
	rest()
	await frames()
	check_eq(journal.lines.count("world_completed"), 2)


func test_queued_reset_selects_when_it_runs() -> void:
	await start()
	journal.on("world_started", _ask)
	journal.on(opening(WsrfSubsystem.PHASE_FINALIZING), spawn.bind("Add"))
	rest()
	await frames()
	check_counts(_reports[0], {"removed": 1})


func test_bad_request_during_a_reset_is_refused() -> void:
	await start()
	journal.on("world_started", _ask.bind("A..B"))
	check_counts(rest())
	await frames()
	check_refused(_reports[0], "A..B")


func test_queue_stops_after_64_resets_asked_for_from_within_resets() -> void:
	world.world_reset_completed.connect(_ask_again)
	rest()
	await frames(2)
	world.world_reset_completed.disconnect(_ask_again)
	check_eq(_reports.filter(func(report): return report.was_executed).size(), CAP)
	check_eq(_reports.size(), CAP + 1)
	check_refused(_reports[-1], "loop")
	check_counts(rest(), {}, "the next reset from outside")


func test_left_over_requests_complete_and_requests_from_there_are_refused_on_the_spot() -> void:
	await start()
	var late := []
	var retry := func(report):
		if not report.was_executed:
			late.append(rest())
			check_refused(late[-1], "loop")
	var flood := func():
		for index in CAP + 3:
			_ask().completed.connect(retry, CONNECT_ONE_SHOT)
	journal.on("world_started", flood)
	rest()
	await frames(2)
	check_eq(late.size(), 3)
	for report in _reports.slice(CAP):
		check_refused(report, "loop")


func test_cap_does_not_count_resets_asked_for_from_outside() -> void:
	await start()
	for index in CAP * 2:
		journal.on("world_started", _ask)
		_ask()
	await frames()
	check_eq(_reports.filter(func(report): return report.was_successful()).size(), CAP * 4)


func _ask(reason := WsrfTags.REST) -> WsrfResetReport:
	var report := world.reset_world(reason)
	_reports.append(report)
	return report


## Gives up in the end, so that a missing cap fails the test rather than hanging it.
func _ask_again(_request: WsrfResetRequest, _report: WsrfResetReport) -> void:
	if _reports.size() < CAP * 4:
		_ask()
