extends "fixtures/save_test.gd"
## How saving and importing fit in with resets, signals and threads.


func test_import_counts_as_a_reset_does() -> void:
	var level := await open()
	var away := await open("dungeon", "away")
	var save := world.export_persistent_snapshot()
	await play(level)
	change(away.get_node("Gate"))
	await close(away)
	var report := import_ok(save)
	check_eq([report.respawned, report.removed], [1, 1], str(report))
	check(report.restored >= 2 and report.pending_restore >= 1, str(report))
	var total: int = COUNTS.reduce(func(sum, count): return sum + report.get(count), 0)
	check_eq(report.scheduled, total)


func test_import_ends_with_snapshot_imported_and_fires_no_reset_signal() -> void:
	var level := await open()
	var save := world.export_persistent_snapshot(true)
	await play(level)
	var heard := listen(
		[
			world.world_reset_started,
			world.world_reset_completed,
			world.reset_phase_started,
			world.reset_phase_completed,
			world.actor_reset_started,
			world.actor_reset_completed,
			state_of(level.get_node("Gate")).reset_started,
			state_of(level.get_node("Gate")).reset_completed,
		]
	)
	var seen := []
	world.snapshot_imported.connect(func(report): seen.append([report, level.has_node("Relic")]))
	var report := import_ok(save)
	check_eq(heard, [])
	check(not level.get_node("Gate").has_meta("_calls"), "nor the script's callbacks")
	check_eq(seen, [[report, true]])


func test_import_asked_for_during_a_reset_runs_after_it() -> void:
	var level := await open()
	change(level.get_node("Rat"))
	var checkpoint := world.export_persistent_snapshot(true)
	var seen := []
	world.world_reset_started.connect(
		func(_request):
			var queued := world.import_persistent_snapshot(checkpoint)
			seen.append_array([queued, queued.is_pending(), queued.was_executed])
	)
	var heard := listen([world.snapshot_imported, world.world_reset_completed])
	rest()
	await frames()
	check_eq(seen.slice(1), [true, false])
	check(seen[0].was_queued and seen[0].was_successful())
	check_eq(heard, ["world_reset_completed", "snapshot_imported"])
	check_changed(level.get_node("Rat"))


func test_saving_is_busy_in_every_phase_and_works_from_world_reset_completed_on() -> void:
	await open()
	var path := fresh_path()
	var during := []
	var after := []
	world.reset_phase_started.connect(func(_phase, _request): during.append(_try_saving(path)))
	world.world_reset_completed.connect(func(_request, _report): after.append(_try_saving(path)))
	expect_error("")
	rest()
	check_eq(during.size(), 7)
	for outcome in during:
		check_eq(outcome, [ERR_BUSY, false, false])
	check_eq(after, [[OK, true, true]])


func test_saving_is_busy_while_an_import_waits_in_a_physics_callback() -> void:
	var level := await open()
	var save := world.export_persistent_snapshot()
	change(level.get_node("Gate"))
	var path := fresh_path()
	var seen := []
	var area := _with_shape(Area3D.new())
	area.body_entered.connect(
		func(_body):
			seen.append(world.import_persistent_snapshot(save))
			seen.append(_try_saving(path))
	)
	expect_error("")
	level.add_child(area)
	level.add_child(_with_shape(CharacterBody3D.new()))
	await physics_frames(5)
	if check_eq(seen.size(), 2):
		check(seen[0].was_queued and seen[0].was_successful())
		check_eq(seen[1], [ERR_BUSY, false, false])
	check_authored(level.get_node("Gate"), 3)


func test_saving_works_from_snapshot_imported_on() -> void:
	await open()
	var path := fresh_path()
	var seen := []
	world.snapshot_imported.connect(func(_report): seen.append(_try_saving(path)))
	world.clear_session()
	check_eq(seen, [[OK, true, true]])


func test_saving_and_loading_from_another_thread_are_refused() -> void:
	var level := await open()
	var save := world.export_persistent_snapshot()
	change(level.get_node("Gate"))
	var path := fresh_path()
	expect_error("thread")
	var thread := Thread.new()
	thread.start(func(): return [world.import_persistent_snapshot(save), _try_saving(path)])
	var outcome: Array = thread.wait_to_finish()
	check_refused(outcome[0])
	check(outcome[1][0] != OK)
	check_eq(outcome[1].slice(1), [false, false])
	await frames()
	check_changed(level.get_node("Gate"))


## What `save_to_file` answers, whether the file exists, and whether export gives bytes.
func _try_saving(path: String) -> Array:
	var error := world.save_to_file(path)
	return [error, FileAccess.file_exists(path), not world.export_persistent_snapshot().is_empty()]


func _with_shape(body: Node) -> Node:
	var shape := CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	body.add_child(shape)
	return body
