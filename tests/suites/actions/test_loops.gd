extends "fixtures/action_test.gd"
## Actions that never end: endless tweens, and coroutines that loop.

const LOOPS := ["patrol", "tick", "wait_and_swing"]


func test_an_endless_tween_of_the_baseline_starts_over_in_a_reset() -> void:
	await open_one("", "ferry")
	for _round in 2:
		await seconds(1.5)
		check_eq(rest().restored, 1)
		await seconds(0.5)
		check_near(actor().position.x, 150.0, 15.0)
		await leave_and_return()


func test_an_endless_tween_runs_after_a_reset_only_if_it_did_at_the_baseline() -> void:
	await open({"Running": {"habit": "ferry"}, "Parked": {"habit": "parked_ferry"}})
	actor("Running").held.pause()
	actor("Parked").held.play()
	await seconds(1.0)
	rest()
	await seconds(0.5)
	check_near(actor("Running").position.x, 150.0, 15.0)
	check_eq(actor("Parked").position.x, 0.0)


func test_an_actor_whose_endless_tween_was_killed_is_made_again() -> void:
	await open_one("", "ferry")
	actor().held.kill()
	check_eq(rest().respawned, 1)
	await seconds(0.5)
	check_near(actor().position.x, 150.0, 15.0)
	check_eq(rest().restored, 1, "the new one has its tween")


func test_a_loop_stays_alive_through_a_reset_at_any_time() -> void:
	await _open_loops()
	for wait in [0.1, 0.3, 1.4, 5.0, 5.7]:
		await seconds(wait)
		check_eq(rest().respawned, LOOPS.size())
		await _check_alive("after %s s" % wait)


func test_a_reset_ends_a_loop_that_began_in_play() -> void:
	await open({"patrol": {}, "tick": {}, "wait_and_swing": {}})
	for loop: String in LOOPS:
		actor(loop).call(loop)
	await _check_alive("in play")
	check_eq(rest().restored, LOOPS.size())
	await seconds(2.2)
	check_eq(LOOPS.map(func(loop): return actor(loop).steps), [0, 0, 0])


func test_a_loop_stays_alive_through_a_return_at_any_time() -> void:
	await _open_loops()
	for wait in [0.1, 1.4, 5.0, 5.7]:
		await seconds(wait)
		await leave_and_return()
		await _check_alive("after %s s" % wait)


func test_a_patrol_goes_on_from_the_restored_position() -> void:
	await open_one("", "patrol")
	await seconds(2.1)
	rest()
	await frames(3)
	check(actor().position.y < 5.0, "it is at %s" % actor().position)


func test_leaving_does_not_run_the_laps_of_a_loop() -> void:
	await _open_loops()
	await seconds(5.5)
	var steps := LOOPS.map(func(loop): return actor(loop).steps)
	tree.root.remove_child(level)
	check_eq(LOOPS.map(func(loop): return actor(loop).steps), steps)
	level.free()


func test_leaving_does_not_run_the_laps_of_a_young_loop() -> void:
	await _open_loops()
	tree.root.remove_child(level)
	check_eq(LOOPS.map(func(loop): return actor(loop).steps), [0, 0, 0])
	level.free()


func test_an_action_beside_a_loop_is_finished() -> void:
	await open_one("", "patrol")
	await seconds(2.0)
	actor().flash()
	await frames(20)
	await leave_and_return()
	check_eq(actor("One/Look").modulate, Color.WHITE)


func test_a_save_waits_for_an_action_and_not_for_a_loop() -> void:
	await _open_loops()
	await seconds(5.5)
	actor("patrol").create_tween().tween_callback(func(): actor("patrol").hide()).set_delay(0.5)
	var options := WsrfSaveOptions.new()
	options.include_resettable = true
	var report := WorldStateSubsystem.save_game("user://loops.save", options)
	await report.completed
	check_eq([report.error, Array(report.warnings)], [OK, []])
	actor("patrol").show()
	WorldStateSubsystem.load_from_file("user://loops.save")
	check_eq(actor("patrol").visible, false)
	await _check_alive("after a load")


func _open_loops() -> void:
	var cast := {}
	for loop: String in LOOPS:
		cast[loop] = {"habit": loop}
	await open(cast)


func _check_alive(when: String) -> void:
	await frames(2)
	var steps := LOOPS.map(func(loop): return actor(loop).steps)
	await seconds(2.2)
	for at in LOOPS.size():
		check(actor(LOOPS[at]).steps > steps[at], "%s goes on %s" % [LOOPS[at], when])
