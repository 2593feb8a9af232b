extends "../shape.gd"
## Levels that leave and return, many levels, and many records whose levels are away.

const MOST_FOR_LEAVING := 4
const MOST_FOR_RETURNING := 3
const REPEATS := 20
const ROOM_SIZE := 5
const SAVE := "user://bench/away.save"


func shape_level_leaves_and_returns() -> void:
	var targets := {
		"leaving the tree": MOST_FOR_LEAVING,
		"entering it again": MOST_FOR_RETURNING,
		"freed": MOST_FOR_LEAVING,
		"loaded again": MOST_FOR_RETURNING,
	}
	await versus("A level of changed actors", 10_000, _leave_and_return, targets)


func shape_many_levels() -> void:
	await flat("One small level, by the number visited before", 300, _use_one_of_many)
	await scaling("Small levels, all in one frame", 300, _use_all_at_once)


func shape_records_away() -> void:
	await scaling("Records whose levels are away", 10_000, _use_records_away)


func _leave_and_return(size: int) -> void:
	var scene := critter_level(size, 100)
	var level := await open_level(scene)
	_wound_all(level)
	await step("leaving the tree", test.tree.root.remove_child.bind(level))
	await step("entering it again", test.tree.root.add_child.bind(level))
	await step("freed", level.queue_free)
	level = await step("loaded again", add_level.bind(scene))
	test.check_eq(count_healthy(critters_in(level)), 0 if has_state_nodes else size, "healthy")
	for actor in critters_in(level):
		actor.queue_free()
	await test.frames(2)
	level.free()
	level = await step("loaded again, all dead", add_level.bind(scene))
	test.check_eq(critters_in(level).size(), 0 if has_state_nodes else size, "living")
	await discard(level)


func _use_one_of_many(count: int) -> void:
	var scene := critter_level(ROOM_SIZE, ROOM_SIZE)
	var rooms := _add_rooms(count)
	var containers := rooms.map(world.get_container_id)
	await test.frames(2)
	_free_all(rooms)
	var here := await open_level(scene, "here")
	var stream := func() -> void:
		for turn in REPEATS:
			(await open_level(scene, "room0")).free()
	await step("streaming it in and out", stream)
	var reset := func() -> void:
		for turn in REPEATS:
			var report := world.reset_world_region_in_context("Cell0", WsrfTags.REST, here)
			test.check_eq(report.restored, ROOM_SIZE, "restored in one level")
	await instant("a reset within it", reset)
	await discard(here)
	containers.map(world.forget_container)


func _use_all_at_once(count: int) -> void:
	var rooms: Array = await step("entering", _add_rooms.bind(count))
	var containers := rooms.map(world.get_container_id)
	var save := world.export_persistent_snapshot(true)
	rooms.map(_wound_all)
	await step("loaded from a save", world.import_persistent_snapshot.bind(save))
	test.check_eq(count_healthy(critters_in(rooms[-1])), ROOM_SIZE, "healed by the save")
	await step("leaving", _free_all.bind(rooms))
	containers.map(world.forget_container)


func _use_records_away(count: int) -> void:
	var level_size := sized(1000)
	var scene := critter_level(level_size, 100)
	var containers := []
	for index in roundi(count / float(level_size)):
		var level := await open_level(scene, "away%d" % index)
		containers.append(world.get_container_id(level))
		_wound_all(level)
		level.free()
	await test.frames(2)
	test.check_eq(await instant("saving", world.save_to_file.bind(SAVE, true)), OK)
	test.check((await instant("loading", world.load_from_file.bind(SAVE))).was_successful())
	test.check_eq((await instant("resetting", test.rest)).pending_restore, count, "left pending")
	containers.map(world.forget_container)


func _add_rooms(count: int) -> Array:
	var scene := critter_level(ROOM_SIZE, ROOM_SIZE)
	return range(count).map(func(index): return add_level(scene, "room%d" % index))


func _wound_all(level: Node) -> void:
	for actor in critters_in(level):
		actor.health -= 1


func _free_all(nodes: Array) -> void:
	for node: Node in nodes:
		node.queue_free()
