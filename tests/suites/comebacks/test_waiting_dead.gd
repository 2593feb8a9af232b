extends "fixtures/comeback_test.gd"
## A dead actor's new copy runs its `_ready`, but is gone before what that awaits can resume it.

const Crier := preload("fixtures/crier.gd")
## Four signals, each awaited from `_ready` and from a deferred call.
const WAITS := 8
const WAYS_WITH_NEW_NODES := ["return", "continue", "continue after a save elsewhere"]

var crier: Crier


func prepare() -> void:
	if crier == null:
		crier = Crier.new()
		crier.name = "Crier"
		await enter(crier)


func test_only_the_living_wake_in_the_current_scene() -> void:
	await check_each_way("camp", _kill_three, _check_who_woke, WAYS_WITH_NEW_NODES)


func test_only_the_living_wake_in_a_streamed_level() -> void:
	is_streamed = true
	await check_each_way("camp", _kill_three, _check_who_woke, WAYS_WITH_NEW_NODES)


func test_only_the_living_wake_in_a_level_that_enters_in_a_physics_frame() -> void:
	is_streamed = true
	await prepare()
	await visit("camp")
	await _kill_three()
	await visit("elsewhere")
	await physics_frames()
	level = await enter(build("camp"))
	await _check_who_woke("return")


func test_a_respawned_actor_wakes_from_each_wait_once() -> void:
	await prepare()
	await visit("camp")
	await _kill_three()
	await rest_cleanly()
	await frames(5)
	check_eq(_wakings(), {"Flat": WAITS, "Solid": WAITS})


func _kill_three() -> void:
	await frames(5)
	for path in ["Flat", "Solid", "Relic"]:
		at(path).queue_free()
	await frames()
	crier.awake.clear()


func _check_who_woke(way: String) -> void:
	await frames(5)
	check_eq(_wakings(), {"Survivor": WAITS}, "%s: %s" % [way, crier.awake])


func _wakings() -> Dictionary:
	var counts := {}
	for sleeper: String in crier.awake:
		counts[sleeper] = crier.awake[sleeper].size()
	return counts
