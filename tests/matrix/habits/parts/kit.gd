extends RefCounted
## Shorthand for what a designer does in the editor.


static func add(parent, node, node_name, properties := {}):
	node.name = node_name
	for key in properties:
		node.set(key, properties[key])
	parent.add_child(node)
	return node


## Adds a box that is named CollisionShape2D or CollisionShape3D, by the type of the size.
static func shape(parent, size = Vector2(16, 16)):
	if size is Vector3:
		var box := BoxShape3D.new()
		box.size = size
		return add(parent, CollisionShape3D.new(), "CollisionShape3D", {"shape": box})
	var rectangle := RectangleShape2D.new()
	rectangle.size = size
	return add(parent, CollisionShape2D.new(), "CollisionShape2D", {"shape": rectangle})


static func area(parent, node_name, size = Vector2(16, 16)):
	var node = add(
		parent, ClassDB.instantiate("Area3D" if size is Vector3 else "Area2D"), node_name
	)
	shape(node, size)
	return node


static func texture(size := Vector2(16, 16)):
	var result := PlaceholderTexture2D.new()
	result.size = size
	return result


static func sprite(parent, node_name := "Sprite", properties := {}):
	var node = add(parent, Sprite2D.new(), node_name, properties)
	node.texture = texture()
	return node


## Adds an AnimatedSprite2D. Each clip is a frame count, and only the first clip loops.
static func flipbook(parent, clips):
	var frames := SpriteFrames.new()
	var first = clips.keys()[0]
	for clip in clips:
		frames.add_animation(clip)
		frames.set_animation_speed(clip, 10)
		frames.set_animation_loop(clip, clip == first)
		for i in clips[clip]:
			frames.add_frame(clip, texture())
	var properties := {"sprite_frames": frames, "animation": first, "autoplay": first}
	return add(parent, AnimatedSprite2D.new(), "AnimatedSprite2D", properties)


static func mesh(parent, node_name := "Mesh", color := Color.WHITE):
	var material := StandardMaterial3D.new()
	material.albedo_color = color
	var properties := {"mesh": BoxMesh.new(), "material_override": material}
	return add(parent, MeshInstance3D.new(), node_name, properties)


## Gives a body or an area a shape and something to look at.
static func body(node):
	if node is Node3D:
		shape(node, Vector3.ONE)
		mesh(node)
	else:
		shape(node)
		sprite(node)
	return node


static func label(parent, node_name := "Label", text := ""):
	return add(parent, Label.new(), node_name, {"text": text})


## Adds a Timer whose timeout is connected to a method of its parent, if one is named.
static func timer(parent, node_name, seconds, method := "", properties := {}):
	var node = add(parent, Timer.new(), node_name, properties)
	node.wait_time = seconds
	if method:
		wire(node.timeout, Callable(parent, method))
	return node


static func wire(source: Signal, target: Callable, flags := 0):
	source.connect(target, CONNECT_PERSIST | flags)


## Adds a clip to the parent's AnimationPlayer. The tracks map a property path to evenly spaced
## values, and the calls map a time to a method of the parent.
static func animation(parent, clip_name, length, tracks, calls := {}, loop := false):
	var player = parent.get_node_or_null("AnimationPlayer")
	if player == null:
		player = add(parent, AnimationPlayer.new(), "AnimationPlayer")
		player.add_animation_library("", AnimationLibrary.new())
	var clip := Animation.new()
	clip.length = length
	clip.loop_mode = Animation.LOOP_LINEAR if loop else Animation.LOOP_NONE
	for path in tracks:
		var values = tracks[path]
		var track := clip.add_track(Animation.TYPE_VALUE)
		clip.track_set_path(track, path)
		if values[0] is bool:
			clip.value_track_set_update_mode(track, Animation.UPDATE_DISCRETE)
		for i in values.size():
			clip.track_insert_key(track, length * i / maxf(values.size() - 1, 1), values[i])
	if not calls.is_empty():
		var track := clip.add_track(Animation.TYPE_METHOD)
		clip.track_set_path(track, ".")
		for time in calls:
			clip.track_insert_key(track, time, {"method": calls[time], "args": []})
	player.get_animation_library("").add_animation(clip_name, clip)
	return player


static func sound(parent, node_name := "Sound", seconds := 0.3):
	var silence := PackedByteArray()
	silence.resize(int(8000 * seconds))
	var stream := AudioStreamWAV.new()
	stream.mix_rate = 8000
	stream.data = silence
	var type := "AudioStreamPlayer3D" if parent is Node3D else "AudioStreamPlayer2D"
	return add(parent, ClassDB.instantiate(type), node_name, {"stream": stream})


## Adds a wide floor just under a body that stands at the origin.
static func ground(level):
	if level is Node3D:
		var slab = add(level, StaticBody3D.new(), "Floor", {"position": Vector3(0, -1.05, 0)})
		shape(slab, Vector3(200, 1, 200))
	else:
		var slab = add(level, StaticBody2D.new(), "Floor", {"position": Vector2(0, 19)})
		shape(slab, Vector2(4000, 20))


## Adds a body named Hero, in the group "player".
static func hero(level, at = Vector2(200, 0)):
	var script = preload("hero_3d.gd") if at is Vector3 else preload("hero.gd")
	var node = body(add(level, script.new(), "Hero", {"position": at}))
	node.add_to_group("player", true)
	return node
