extends RefCounted
## The base of every measure. A measure defines `run(actors)` and discards its levels.

const Clock := preload("clock.gd")
const Level := preload("level.gd")
const Table := preload("table.gd")
const Workshop := preload("workshop.gd")
const PER_ACTOR := "µs an actor"
## A little over the half second after which a body at rest falls asleep.
const FRAMES_TO_SLEEP := 35

var test: WsrfTest
var table: Table
var workshop: Workshop
var world: WsrfSubsystem = WorldStateSubsystem

var _samples := {}


func _init(bench: WsrfTest, output: Table, scenes: Workshop) -> void:
	test = bench
	table = output
	workshop = scenes


func level_of(count: int, setup := Workshop.RESETTABLE, profile := "body") -> Level:
	return Level.new(workshop.level_scene(profile, setup, count), count)


func open(count: int, setup := Workshop.RESETTABLE, profile := "body") -> Level:
	var level := level_of(count, setup, profile)
	level.enter()
	await wait_until_asleep(level)
	return level


func wait_until_asleep(level: Level) -> void:
	await test.frames(2)
	var awake := func(actor): return actor is RigidBody3D and not actor.sleeping
	if level.actors().any(awake):
		await test.frames(FRAMES_TO_SLEEP)
	test.check(not level.actors().any(awake), "the bodies are asleep")


## Adds to the samples of `label` the microseconds that `work` takes for each of `count` actors.
func time(label: String, count: int, work: Callable) -> Variant:
	var start := Clock.usec()
	var result: Variant = await work.call()
	add_sample(label, (Clock.usec() - start) / count)
	return result


func add_sample(label: String, value: float) -> void:
	_samples.get_or_add(label, []).append(value)


## Disturbs the level, times `restore`, and checks that it undid that.
func time_restore(label: String, level: Level, restore: Callable, stride := 10) -> Variant:
	level.disturb(stride)
	await test.frames()
	test.check_eq(level.wrong_actors() * stride, level.count, "disturbed before " + label)
	var result: Variant = await time(label, level.count, restore)
	await time("frame after " + label, level.count, test.frames)
	test.check_eq(level.wrong_actors(), 0, "actors left wrong by " + label)
	return result


func time_reset(label: String, level: Level, stride := 10) -> void:
	var report: WsrfResetReport = await time_restore(label, level, test.rest, stride)
	test.check_eq(report.restored, level.count, "restored by " + label)


## The clock runs into the next frame, so that it covers the baselines wherever they are taken.
## Physics is off meanwhile, since its step would pad both sides of a ratio.
func time_load(label: String, level: Level) -> void:
	PhysicsServer3D.set_active(false)
	await time(label, level.count, _enter_and_wait.bind(level))
	PhysicsServer3D.set_active(true)


## Times an export, and checks that importing it brings back what a reset then undid.
func time_save(label: String, level: Level) -> void:
	level.disturb()
	await test.frames()
	var disturbed := level.wrong_actors()
	var export := world.export_persistent_snapshot.bind(true)
	var save: PackedByteArray = await time(label, level.count, export)
	test.rest()
	test.check_eq(level.wrong_actors(), 0, "actors left wrong by a reset")
	world.import_persistent_snapshot(save)
	test.check_eq(level.wrong_actors(), disturbed, "actors moved again by " + label)
	test.rest()


func median(label: String) -> float:
	var sorted: Array = _samples[label].duplicate()
	sorted.sort()
	return (sorted[(sorted.size() - 1) >> 1] + sorted[sorted.size() >> 1]) / 2.0


func ratio(label: String, other: String) -> float:
	return median(label) / median(other)


func show(labels: Array) -> void:
	for label: String in labels:
		table.figure(label, median(label), PER_ACTOR)


func _enter_and_wait(level: Level) -> void:
	level.enter()
	await test.frames()
