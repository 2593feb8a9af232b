extends "../shape.gd"
## Characters whose every bone is animated.

const BONES := 50


func shape_rigged() -> void:
	await versus("Animated characters of %d bones" % BONES, 300, _use_characters)


func _use_characters(count: int) -> void:
	var text := level_text()
	var character := _character()
	for index in count:
		text.add("Character%d" % index, character)
	var scene := text.save()
	var level: Node = await step("loading", add_level.bind(scene))
	var first := _pose_in(level)
	await test.frames(20)
	test.check(_pose_in(level) != first, "they move")
	if has_state_nodes:
		await step("a rest, against a reload", test.rest)
	else:
		level = await step("a rest, against a reload", _reload.bind(level, scene))
	test.check(_pose_in(level).angle_to(first) < 0.1, "they start over")
	await discard(level)


func _reload(level: Node, scene: PackedScene) -> Node:
	level.free()
	return add_level(scene)


func _pose_in(level: Node) -> Quaternion:
	return level.get_child(-1).get_node("Rig").get_bone_pose_rotation(BONES - 1)


func _character() -> PackedScene:
	var bones := {}
	var walk := Animation.new()
	walk.loop_mode = Animation.LOOP_LINEAR
	for bone in BONES:
		bones["bones/%d/name" % bone] = "Bone%d" % bone
		bones["bones/%d/parent" % bone] = (bone - 1) >> 1
		for type in [Animation.TYPE_POSITION_3D, Animation.TYPE_ROTATION_3D]:
			var track := walk.add_track(type)
			walk.track_set_path(track, "Rig:Bone%d" % bone)
			for time in [0.0, 0.5]:
				var turn := Quaternion(Vector3.UP, time)
				var is_turn: bool = type == Animation.TYPE_ROTATION_3D
				walk.track_insert_key(track, time, turn if is_turn else Vector3.UP * time)
	var library := AnimationLibrary.new()
	library.add_animation("walk", walk)
	var path := SceneText.FOLDER + "/rigged.res"
	ResourceSaver.save(library, path)
	var text := SceneText.new()
	text.add("Character", "Node3D", {"script": Critter})
	text.add("Rig", "Skeleton3D", bones)
	text.add("Player", "AnimationPlayer", {"libraries/": load(path), "autoplay": &"walk"})
	if has_state_nodes:
		text.add("State", "WsrfStateNode")
	return _keep(text.save())
