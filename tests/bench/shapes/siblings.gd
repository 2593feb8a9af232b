extends "../shape.gd"
## Many actors under one parent, which come and go.

const WAYS_OUT := ["reparent", "remove_child", "free", "queue_free"]
const TIMED_FRAMES := 20


func shape_siblings_taken_out() -> void:
	await scaling("Taking out placed siblings one by one", 200, _take_out, true)


func shape_siblings_respawned() -> void:
	await scaling("Respawning every actor", 500, _respawn_all)


func shape_spawned_siblings_removed() -> void:
	await scaling("Removing spawned siblings", 500, _remove_spawned, true)


func shape_bullets() -> void:
	await flat("Bullets, by the number in flight", 200, _shoot_few, true)
	await versus("Bullets in flight", 2000, _shoot_many)


func shape_code_placed() -> void:
	await scaling("Actors that code places", 300, _place_by_code)
	await versus("Actors that code places", 3000, _place_by_code, {"entering": 5})


func _take_out(size: int) -> void:
	for way: String in WAYS_OUT:
		var level := await open_level(critter_level(size, size))
		var all := critters_in(level)
		var work := _call_on_each.bind(all, way, [level] if way == "reparent" else [])
		if way == "remove_child":
			work = func(): all.map(level.get_node("Cell0").remove_child)
		await step(way + "()", work)
		test.check_eq(level.get_node("Cell0").get_child_count(), 0, "left by " + way)
		if way == "remove_child":
			_call_on_each(all, "free")
		await discard(level)


func _respawn_all(size: int) -> void:
	var cell_sizes := {"100 to a parent": 100, "under one parent": size}
	for label: String in cell_sizes:
		var level := await open_level(critter_level(size, cell_sizes[label]))
		_call_on_each(critters_in(level), "queue_free")
		await test.frames(2)
		var report: WsrfResetReport = await step(label, test.rest)
		test.check_eq([report.respawned, critters_in(level).size()], [size, size], label)
		await discard(level)


func _remove_spawned(size: int) -> void:
	var level := await open_level(critter_level(1, 1))
	var cell := level.get_node("Cell0")
	var spawned := _spawn(critter(), size, cell)
	await test.frames(2)
	var remove := test.rest if has_state_nodes else _call_on_each.bind(spawned, "queue_free")
	await step("by a reset", remove)
	test.check_eq(cell.get_child_count(), 1, "only the placed actor is left")
	await discard(level)


func _shoot_few(in_flight: int) -> void:
	await _shoot("20 a frame", critter(), in_flight, 20)
	var wrapper := SceneText.new()
	wrapper.add("Wrapper", "Node3D")
	wrapper.add("Critter", critter())
	await _shoot("each under its scene's root", wrapper.save(), in_flight, 20)


func _shoot_many(in_flight: int) -> void:
	await _shoot("a tenth replaced each frame", critter(), in_flight, ceili(in_flight / 10.0))


func _shoot(label: String, bullet: PackedScene, in_flight: int, per_frame: int) -> void:
	var level := await open_level(critter_level(1, 1))
	var cell := level.get_node("Cell0")
	var flying := _spawn(bullet, in_flight, cell)
	var keep_shooting := func() -> void:
		for frame in TIMED_FRAMES:
			flying.append_array(_spawn(bullet, per_frame, cell))
			for oldest in per_frame:
				flying.pop_front().queue_free()
			await test.frames()
	await keep_shooting.call()
	await instant(label, keep_shooting)
	test.check_eq(cell.get_child_count(), in_flight + 1, "bullets in flight")
	await discard(level)


func _place_by_code(size: int) -> void:
	var level := await open_level(critter_level(1, 1))
	var cell := level.get_node("Cell0")
	var scene := critter()
	var place_all := func() -> void:
		for index in size:
			var actor := scene.instantiate()
			if has_state_nodes:
				actor.get_node(^"State").actor_origin = WsrfStateNode.ORIGIN_PLACED
			cell.add_child(actor)
	await step("entering", place_all)
	if has_state_nodes:
		cell.get_child(-1).free()
		test.check_eq(test.rest().respawned, 1, "an actor that code placed respawns")
	await discard(level)


func _spawn(scene: PackedScene, count: int, parent: Node) -> Array[Node]:
	var spawned: Array[Node] = []
	for index in count:
		spawned.append(scene.instantiate())
		parent.add_child(spawned[-1])
	return spawned


func _call_on_each(nodes: Array, method: String, arguments := []) -> void:
	for node: Node in nodes:
		node.callv(method, arguments)
