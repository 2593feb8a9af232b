extends "../measure.gd"
## Physics is off, since its step for so many bodies would take longer than the budget by itself.

const ROUNDS := 3
const BUDGET_MSEC := 2.0


func run(actors: int) -> void:
	table.heading("Respawning %d actors with a budget of %s ms a frame" % [actors, BUDGET_MSEC])
	PhysicsServer3D.set_active(false)
	var level := await open(actors)
	for turn in ROUNDS:
		for actor in level.actors():
			actor.queue_free()
		await test.frames(2)
		var frames := await _frame_times_of_reset(actors)
		test.check_eq(level.wrong_actors(), 0, "actors left wrong")
		frames.sort()
		add_sample("frames", frames.size())
		add_sample("usual", frames[frames.size() >> 1])
		add_sample("longest", frames[-1])
	level.discard()
	PhysicsServer3D.set_active(true)
	table.figure("frames that the reset takes", median("frames"), "frames")
	table.figure("the median frame", median("usual") / BUDGET_MSEC, "budgets")
	table.at_most("the longest frame", median("longest") / BUDGET_MSEC, "budgets", 2)


## In milliseconds, from the frame of the request to the frame in which the report is complete.
func _frame_times_of_reset(actors: int) -> Array[float]:
	var request := WsrfResetRequest.new()
	request.reason = WsrfTags.REST
	request.frame_budget_ms = BUDGET_MSEC
	var frames: Array[float] = []
	var start := Clock.usec()
	var report := world.request_reset(request)
	var is_last := false
	while not is_last:
		is_last = not report.is_pending()
		await test.frames()
		var now := Clock.usec()
		frames.append((now - start) / 1e3)
		start = now
	test.check_eq(report.respawned, actors, "respawned")
	return frames
