extends "../shape.gd"
## Small jobs in a large level, which should not pay for its size.

const REGION_SIZE := 10
const RESETS := 100


func shape_one_respawn() -> void:
	await flat("One respawn, by the size of its level", 1000, _respawn_in_turns)
	await flat("The same, where each actor has a RemoteTransform3D", 1000, _respawn_among_remotes)


func shape_small_resets() -> void:
	await flat("%d small resets, by the size of the level" % RESETS, 1000, _reset_small_regions)


func _respawn_in_turns(size: int) -> void:
	var level := await open_level(critter_level(size, REGION_SIZE))
	await _respawn_one("the first", level)
	await _respawn_one("the next", level)
	await discard(await open_level(critter_level(1, 1)))
	await _respawn_one("after another level has left", level)
	await discard(level)


func _respawn_among_remotes(size: int) -> void:
	var level := await open_level(critter_level(size, REGION_SIZE, _add_remote))
	await _respawn_one("the first", level)
	await _respawn_one("the next", level)
	await discard(level)


func _add_remote(text: SceneText, actor: String) -> void:
	text.add(actor + "/Remote", "RemoteTransform3D", {"remote_path": ^"../Mesh"})


func _respawn_one(label: String, level: Node) -> void:
	level.get_node("Cell0/Critter0").free()
	await test.frames(2)
	var reset := world.reset_world_region.bind("Cell0", WsrfTags.REST)
	test.check_eq((await instant(label, reset)).respawned, 1, label)


func _reset_small_regions(size: int) -> void:
	var level := await open_level(critter_level(size, REGION_SIZE))
	await instant("a region of %d" % REGION_SIZE, _reset_often.bind("Cell0", REGION_SIZE))
	await instant("a region with no actors", _reset_often.bind("Arena.Adds", 0))
	await discard(level)


func _reset_often(region: String, expected: int) -> void:
	var restored := 0
	for turn in RESETS:
		restored += world.reset_world_region(region, WsrfTags.REST).restored
	test.check_eq(restored, expected * RESETS, "restored in " + region)
