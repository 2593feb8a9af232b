extends "../measure.gd"
## Ten seconds of rewind for a small level, whatever `--actors` is.

const ResidentMemory := preload("../resident_memory.gd")
const MOVERS := 100
const RECORDS := 600
const FILLER_RECORDS := 200
const ROUNDS := 21
const LEVELS_AWAY := 200
const ACTORS_PER_LEVEL_AWAY := 20
const STEP := Vector3(0, 0.125, 0)
const RECORD := "WsrfHistory.record"
const SNAPSHOT := "export_persistent_snapshot"
const ALONE := "take_checkpoint"


func run(_actors: int) -> void:
	table.heading("Checkpoints: %d scripted bodies, all moving" % MOVERS)
	var level := await open(MOVERS, Workshop.RESETTABLE, "scripted body")
	await _weigh_history(level)
	await _time_records(level)
	await _time_checkpoints(ALONE, level)
	show([ALONE])
	await _time_levels_away("moved", level, _move)
	await _time_levels_away("with a changed array", level, func(away: Level): away.disturb(1))
	level.discard()


func _weigh_history(level: Level) -> void:
	# These records fill the holes that loading the level left in the heap.
	var filler := await _history_of(FILLER_RECORDS, level)
	var before := ResidentMemory.bytes()
	var history := await _history_of(RECORDS, level)
	var megabytes := (ResidentMemory.bytes() - before) / 1e6
	test.check(history.undo(), "a step to undo")
	var place := STEP * (FILLER_RECORDS + RECORDS - 1)
	test.check_near(level.actors()[0].position, place, 0.001, "an actor's place after an undo")
	filler.clear()
	if before > 0:
		table.at_most("resident memory of %d records" % RECORDS, megabytes, "MB", 20)


func _history_of(records: int, level: Level) -> WsrfHistory:
	var history := WsrfHistory.new()
	for turn in records:
		history.record()
		await _move(level)
	return history


func _time_records(level: Level) -> void:
	var history := WsrfHistory.new()
	for turn in ROUNDS:
		await _move(level)
		await time(RECORD, MOVERS, history.record)
		await _move(level)
		var export := world.export_persistent_snapshot.bind(true)
		test.check(not (await time(SNAPSHOT, MOVERS, export)).is_empty(), SNAPSHOT)
	show([RECORD, SNAPSHOT])
	table.at_most("a record against a snapshot", ratio(RECORD, SNAPSHOT), "times as long", 0.5)


func _time_levels_away(how: String, level: Level, change: Callable) -> void:
	var containers := []
	for index in LEVELS_AWAY:
		containers.append(await _visit("away%d" % index, change))
	var records := MOVERS + LEVELS_AWAY * ACTORS_PER_LEVEL_AWAY
	test.check_eq(world.get_actor_ids().size(), records, "records")
	var label := "with %d levels away, each actor %s" % [LEVELS_AWAY, how]
	await _time_checkpoints(label, level)
	table.figure(label, ratio(label, ALONE), "times as long")
	for container: String in containers:
		world.forget_container(container)


func _time_checkpoints(label: String, level: Level) -> void:
	var checkpoint: WsrfCheckpoint
	for turn in ROUNDS:
		await _move(level)
		checkpoint = await time(label, MOVERS, world.take_checkpoint)
	var place: Vector3 = level.actors()[0].position
	await _move(level)
	await world.restore_checkpoint(checkpoint).wait()
	test.check_near(level.actors()[0].position, place, 0.001, "an actor's place after " + label)


## Leaves a level after `change` has had it, and returns its container's id.
func _visit(key: String, change: Callable) -> String:
	var away := Level.new(null, ACTORS_PER_LEVEL_AWAY)
	away.root = workshop.level_scene("scripted body", Workshop.PERSISTENT, away.count).instantiate()
	away.root.get_node("WsrfLevel").instance_key = key
	await test.enter(away.root)
	await change.call(away)
	var container := world.get_container_id(away.root)
	away.root.free()
	return container


func _move(level: Level) -> void:
	for actor in level.actors():
		actor.position += STEP
	await test.frames()
