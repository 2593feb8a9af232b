extends "fixtures/world_test.gd"
## A stream-in or an import goes on from where things were. Only a reset starts over.

## A few frames pass between leaving and looking.
const SLACK := 0.2


func test_stream_in_resumes() -> void:
	var level := await _run_for_three_seconds()
	await _check_resumed(await reopen(level))


func test_time_spent_away_does_not_count() -> void:
	await close(await _run_for_three_seconds())
	await seconds(2)
	await _check_resumed(await open("machine"))


func test_import_into_a_live_world_resumes() -> void:
	var level := await _run_for_three_seconds()
	var save := world.export_persistent_snapshot()
	await close(level)
	world.clear_session()
	level = await open("machine")
	check(level.get_node("Machine/Fuse").is_stopped(), "a new game")
	check(world.import_persistent_snapshot(save).was_successful())
	await _check_resumed(level)


func test_import_winds_back_what_is_still_running() -> void:
	var level := await _run_for_three_seconds()
	level.get_node("Machine/Bang").stop()
	level.get_node("Machine/Burst").emitting = false
	var save := world.export_persistent_snapshot()
	await seconds(2)
	world.import_persistent_snapshot(save)
	await _check_resumed(level, false)


func test_import_before_loading_resumes() -> void:
	var level := await _run_for_three_seconds()
	var container := world.get_container_id(level)
	var save := world.export_persistent_snapshot()
	await close(level)
	world.forget_container(container)
	world.import_persistent_snapshot(save)
	await _check_resumed(await open("machine"))


func test_resumed_timer_fires_on_time_and_then_keeps_its_period() -> void:
	var level := await reopen(await _run_for_three_seconds())
	var fuse: Timer = level.get_node("Machine/Fuse")
	var heard := listen([fuse.timeout])
	await seconds(6.5)
	check_eq(heard.size(), 0)
	await seconds(1)
	check_eq(heard.size(), 1)
	check_near(fuse.time_left, 9.5, SLACK)


func test_pending_restore_starts_a_running_timer_over() -> void:
	var level := await _open_resettable_with_running_fuse()
	await seconds(3)
	await close(level)
	rest()
	level = await _open_resettable_with_running_fuse()
	check_near(level.get_node("Machine/Fuse").time_left, 10, SLACK)


func _open_resettable_with_running_fuse() -> Node:
	var level := build("machine")
	state_of(level.get_node("Machine")).reset_policy = null
	level.get_node("Machine/Fuse").autostart = true
	return await enter(level)


func _run_for_three_seconds() -> Node:
	var level := await open("machine")
	var machine := level.get_node("Machine")
	await frames()
	machine.get_node("Fuse").start()
	machine.get_node("Player").play("slide")
	machine.get_node("Mood").get("parameters/playback").travel("Angry")
	await seconds(3)
	machine.get_node("Hum").play()
	machine.get_node("Bang").play()
	machine.get_node("Smoke").emitting = true
	machine.get_node("Burst").emitting = true
	await frames()
	check(machine.get_node("Bang").playing and machine.get_node("Burst").emitting, "under way")
	return level


func _check_resumed(level: Node, is_bang_on := true) -> void:
	await frames(2)
	var machine := level.get_node("Machine")
	check_near(machine.get_node("Fuse").time_left, 7, SLACK, "time left")
	check_eq(machine.get_node("Fuse").wait_time, 10, "wait time")
	var player: AnimationPlayer = machine.get_node("Player")
	if check(player.is_playing(), "the animation plays"):
		check_near(player.current_animation_position, 3, SLACK, "its position")
	check_near(machine.get_node("Arm").position.x, 3, SLACK, "what it drives")
	check_eq(machine.get_node("Mood").get("parameters/playback").get_current_node(), "Angry")
	check(machine.get_node("Hum").playing, "a looping sound plays")
	check_eq(
		machine.get_node("Bang").playing, is_bang_on, "a single sound goes on if it was playing"
	)
	check(machine.get_node("Smoke").emitting, "a steady emitter runs")
	check(not machine.get_node("Burst").emitting, "a one-shot emitter is not replayed")
