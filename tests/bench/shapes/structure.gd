extends "../shape.gd"
## Actors that are large or deeply nested, or all different.


func shape_many_components() -> void:
	await scaling("One actor of many components", 400, _use_wall)


func shape_cut_connections() -> void:
	await scaling("Components that were disconnected", 40, _load_cut_connections)


func shape_repeated_baselines() -> void:
	await scaling("capture_baseline() again and again", 100, _capture_often)


func shape_deep_nesting() -> void:
	await scaling("A chain of actors inside each other", 30, _use_chain, true)


func shape_many_scripts() -> void:
	await scaling("Actors that each have their own scene and script", 50, _use_unlike_actors)


func _wall(bricks: int, is_connected := false) -> PackedScene:
	var text := level_text()
	text.add("Wall", "Node3D", {"script": Critter})
	text.add("Wall/State", "WsrfStateNode")
	for index in bricks:
		var brick := "Wall/Brick%d" % index
		text.add(brick, "Node3D")
		if is_connected:
			text.add_connection(brick, "visibility_changed", "Wall", "on_part_changed")
	return text.save()


func _bricks(level: Node) -> Array[Node]:
	return level.get_node("Wall").get_children().slice(1)


func _free_half(level: Node) -> int:
	var bricks := _bricks(level)
	for index in range(0, bricks.size(), 2):
		bricks[index].free()
	return _bricks(level).size()


func _use_wall(size: int) -> void:
	var scene := _wall(size)
	var level: Node = await step("load", add_level.bind(scene))
	for brick in _bricks(level):
		brick.position.x = 1.0
	await instant("reset, all moved", test.rest)
	test.check_eq(_bricks(level)[-1].position.x, 0.0, "moved back")

	var left := _free_half(level)
	await instant("save, half freed", world.export_persistent_snapshot.bind(true))
	await instant("leaving, half freed", test.tree.root.remove_child.bind(level))
	level.free()
	level = await step("return, half freed", add_level.bind(scene))
	test.check_eq(_bricks(level).size(), left, "bricks after the return")
	await instant("respawn", test.rest)
	test.check_eq(_bricks(level).size(), size, "bricks after the respawn")

	await test.frames(2)
	var policy := WsrfResetPolicy.new()
	policy.recreate = WsrfResetPolicy.RECREATE_NEVER
	level.get_node("Wall/State").reset_policy = policy
	_free_half(level)
	var report: WsrfResetReport = await instant("reset in place, half freed", test.rest)
	test.check_eq(report.restored, 1, "restored in place")
	await discard(level)


func _load_cut_connections(size: int) -> void:
	var level := await open_level(_wall(size, true))
	var listener: Callable = level.get_node("Wall").on_part_changed
	for brick in _bricks(level):
		brick.visibility_changed.disconnect(listener)
	var save := world.export_persistent_snapshot(true)
	test.rest()
	test.check(_bricks(level)[-1].visibility_changed.is_connected(listener), "connected again")
	await instant("loading a save", world.import_persistent_snapshot.bind(save))
	test.check(not _bricks(level)[-1].visibility_changed.is_connected(listener), "cut again")
	await discard(level)


func _capture_often(times: int) -> void:
	var level := await open_level(critter_level(1, 1))
	var actor := level.get_node("Cell0/Critter0")
	var state := test.state_of(actor)
	var capture := func() -> void:
		for turn in times:
			var spark := Node3D.new()
			actor.add_child(spark)
			actor.seat += 1
			state.capture_baseline()
			spark.free()
	await instant("with a short-lived child each time", capture)
	actor.seat = 0
	test.rest()
	test.check_eq(level.get_node("Cell0/Critter0").seat, times, "the last baseline holds")
	await discard(level)


func _use_chain(depth: int) -> void:
	var text := level_text()
	var actor := critter()
	var innermost := ""
	for index in depth:
		innermost = innermost.path_join("Link")
		text.add(innermost, actor)
	var level: Node = await step("load", add_level.bind(text.save()))
	if has_state_nodes:
		for link in level.find_children("Link", "", true, false):
			link.health = 1
		await instant("reset", test.rest)
		test.check_eq(count_healthy([level.get_node(innermost)]), 1, "the innermost is healed")
		level.get_node("Link").queue_free()
		await test.frames(2)
		await instant("respawn", test.rest)
		test.check(level.has_node(innermost), "the innermost is back")
	await instant("leaving", discard.bind(level))


func _use_unlike_actors(count: int) -> void:
	var text := level_text()
	text.add("Cell", "Node")
	for index in count:
		var script := SceneText.write("extends Node3D\nvar value_%d := 1\n" % index, "gd")
		var actor := SceneText.new()
		actor.add("Actor", "Node3D", {"script": load(script)})
		actor.add("State", "WsrfStateNode")
		text.add("Cell/Actor%d" % index, actor.save())
	var level: Node = await step("load", add_level.bind(text.save()))
	for actor in critters_in(level):
		actor.queue_free()
	await test.frames(2)
	test.check_eq((await step("respawn", test.rest)).respawned, count, "respawned")
	await discard(level)
