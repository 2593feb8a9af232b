extends "fixtures/space_test.gd"
## A restored script hears the difference between the overlaps that it knew and the present ones.

const PHYSICS := true
const Plate := preload("fixtures/plate.gd")

var _heard := []


func test_a_body_that_a_reset_takes_away_is_not_heard_to_leave() -> void:
	await _build(10)
	await _put("Cube", 0)
	var outside := watch(at("Plate"), "body_exited")
	rest_cleanly()
	await _check_plate(0, [])
	check_eq(outside, [&"Cube"], "a listener that was not restored")


func test_a_body_that_stays_is_heard_again_after_a_reset() -> void:
	await _build(0)
	var outside := watch(at("Plate"))
	rest_cleanly()
	await _check_plate(1, ["+Cube"])
	check_eq(outside, [], "a listener that was not restored")


func test_a_listener_that_a_reset_connects_again_hears_of_a_body_that_stays() -> void:
	await _build(0)
	for signal_name in ["body_entered", "body_exited"]:
		for connection in at("Plate").get_signal_connection_list(signal_name):
			at("Plate").disconnect(signal_name, connection.callable)
	rest_cleanly()
	await _check_plate(1, ["+Cube"])


func test_areas_count_as_bodies_do() -> void:
	await _build(10, "Area")
	await _put("Cube", 0)
	rest_cleanly()
	await _check_plate(0, [])


func test_a_script_that_was_not_written_hears_nothing_new() -> void:
	await _build(0)
	state_of(at("Plate")).capture_baseline()
	rest_cleanly()
	await _check_plate(1, [])


func test_a_replaced_baseline_knows_its_overlaps() -> void:
	await _build(0)
	state_of(at("Plate")).capture_baseline()
	at("Plate/Counter").is_armed = false
	rest_cleanly()
	await _check_plate(1, [])


func test_a_load_does_not_announce_what_the_script_knew() -> void:
	await _build(10)
	await _put("Cube", 0)
	var bytes := _save()
	await _put("Cube", 10)
	WorldStateSubsystem.import_persistent_snapshot(bytes)
	await _check_plate(1, [])
	await _put("Cube", 10)
	await _check_plate(0, [])


func test_a_body_that_is_loaded_asleep_still_counts() -> void:
	await _build(10, "RigidBody")
	var cube := at("Cube")
	var place: Variant = cube.transform.translated(vec(-10, 0))
	server().body_set_state(cube.get_rid(), server().BODY_STATE_TRANSFORM, place)
	await ticks(3)
	cube.sleeping = true
	await ticks(2)
	await _check_plate(1, ["+Cube"])
	_heard.clear()
	var bytes := _save()
	rest_cleanly()
	await _check_plate(0, [])
	WorldStateSubsystem.import_persistent_snapshot(bytes)
	await _check_plate(1, [])


func test_a_load_announces_the_exit_of_a_body_that_is_elsewhere_or_gone() -> void:
	await _build(10)
	for name in ["Guest", "Ghost"]:
		add(level, name, box("CharacterBody", 0, 0))
	await ticks(3)
	var bytes := _save()
	at("Ghost").free()
	await _put("Guest", 20)
	WorldStateSubsystem.import_persistent_snapshot(bytes)
	await ticks(3)
	check_eq(at("Plate/Counter").weights, 0)
	check_has(_heard, "-Guest")


func test_a_level_that_returns_does_not_count_twice() -> void:
	await _build(10, "CharacterBody", "overlaps %s" % flat)
	await _put("Cube", 0)
	# The cube leaves the tree after the plate, which so still counts it.
	level.free()
	await frames()
	await _build(10, "CharacterBody", "overlaps %s" % flat)
	check_eq([at("Plate/Counter").weights, _heard], [1, []])
	await _put("Cube", 10)
	await _check_plate(0, [])


func test_a_script_may_listen_to_an_area_of_the_level() -> void:
	tree.set_meta(&"heard", _heard)
	add(level, "Zone", box("Area", 0, 0))
	place(box("CharacterBody", 10, 0), "Cube")
	var door := Plate.new()
	door.area_path = ^"../Zone"
	place(door, "Door")
	await begin()
	await _put("Cube", 0)
	check_eq(door.weights, 1)
	rest_cleanly()
	await ticks(3)
	check_eq(door.weights, 0)


func test_a_save_and_a_second_load_while_the_tree_is_paused_lose_nothing() -> void:
	await _build(10)
	await _put("Cube", 0)
	var bytes := _save()
	await _put("Cube", 10)
	tree.paused = true
	WorldStateSubsystem.import_persistent_snapshot(bytes)
	await frames(4)
	bytes = _save()
	rest_cleanly()
	WorldStateSubsystem.import_persistent_snapshot(bytes)
	await frames(4)
	tree.paused = false
	await _check_plate(1, [])
	await _put("Cube", 10)
	await _check_plate(0, [])


func _build(cube_x: float, stem := "CharacterBody", key := "") -> void:
	tree.set_meta(&"heard", _heard)
	level = make_level(key)
	place(box(stem, cube_x, 0), "Cube").set("gravity_scale", 0.0)
	var plate := box("Area", 0, 0)
	add(plate, "Counter", Plate.new())
	place(plate, "Plate")
	_heard.clear()
	await begin()
	await ticks(3)
	if key.is_empty():
		_heard.clear()


func _put(name: String, x: float) -> void:
	at(name).position = vec(x, 0)
	await ticks(3)
	_heard.clear()


func _save() -> PackedByteArray:
	return WorldStateSubsystem.export_persistent_snapshot(true)


func _check_plate(weights: int, heard: Array) -> void:
	await ticks(4)
	check_eq([at("Plate/Counter").weights, _heard], [weights, heard])
