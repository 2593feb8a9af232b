extends "res://suites/chaos/fixtures/churn_test.gd"
## The chaos suite at length: `[--resets=100000] [--seed=1]`.
##
## A release export checks memory too, with ten runtime actors a reset and a stream cycle per
## hundred. On the debug library that would take half an hour.

const Options := preload("res://bench/options.gd")
const ResidentMemory := preload("res://bench/resident_memory.gd")
## Under 1 byte a runtime actor in the default run.
const ACTOR_GROWTH_ALLOWED := 768 * 1024
## Under 270 bytes a cycle in the default run.
const CYCLE_GROWTH_ALLOWED := 256 * 1024


func run(args: Array) -> int:
	var options := Options.parse(args, {"resets": 100_000, "seed": 1})
	if options.is_empty():
		return 2
	# Memory comes first: the storm fills the heap with logged errors, whose holes would hide a leak.
	if not OS.is_debug_build():
		await _check_memory(options.resets)
	await storm(options.seed, options.resets)
	var done: int = deeds.values().reduce(func(sum, count): return sum + count, 0)
	print("seed %d: %d resets, %d deeds of mischief" % [options.seed, resets_completed, done])
	return 0


func _check_memory(resets: int) -> void:
	var cycles := ceili(resets / 100.0)
	await _check_flat("stream cycles", churn_levels, 100, cycles, CYCLE_GROWTH_ALLOWED)
	world.forget_container(info(world.get_actor_ids()[0]).container_id)
	var level := await open()
	var churn := func(count): await churn_runtime_actors(level, count)
	await _check_flat("runtime actors", churn, 50 * BATCH, resets * 10, ACTOR_GROWTH_ALLOWED)
	await close(level)


func _check_flat(what: String, work: Callable, warm_up: int, count: int, allowed: int) -> void:
	# A coroutine keeps one more object from its second `await` on, so both counts come after that.
	await frames()
	await work.call(warm_up)
	var before := ResidentMemory.bytes()
	var kept := records_and_objects()
	await work.call(count)
	var growth := ResidentMemory.bytes() - before
	print("%d %s: resident size grew by %d KiB" % [count, what, growth / 1024.0])
	check(before > 0, "the resident size can be read")
	check(growth <= allowed, "memory stays flat over " + what)
	check_eq(records_and_objects(), kept, "records and objects after " + what)
