extends RefCounted
## The kinds of actor that are measured, from the smallest to the largest.

const LARGEST := "many classes"
const NAMES: Array[String] = ["bare", "mesh", "body", "scripted body", LARGEST]
const TenVariables := preload("ten_variables.gd")


static func build(profile: String) -> Node3D:
	var rank := NAMES.find(profile)
	var actor := RigidBody3D.new() if rank >= NAMES.find("body") else Node3D.new()
	if rank >= NAMES.find("mesh"):
		add_part(actor, "Mesh", MeshInstance3D.new()).mesh = BoxMesh.new()
	if actor is RigidBody3D:
		actor.sleeping = true
		add_part(actor, "Shape", CollisionShape3D.new()).shape = BoxShape3D.new()
		# Each 3D player searches all the others as it leaves, which would slow a reload unfairly.
		add_part(actor, "Audio", AudioStreamPlayer.new()).stream = AudioStreamWAV.new()
	if rank >= NAMES.find("scripted body"):
		actor.set_script(TenVariables)
	if profile == LARGEST:
		_add_other_classes(actor)
	return actor


static func add_part(actor: Node, name: String, part: Node) -> Node:
	part.name = name
	actor.add_child(part)
	part.owner = actor
	return part


static func _add_other_classes(actor: Node) -> void:
	for type in ["Area3D", "CharacterBody3D", "Sprite3D", "OmniLight3D", "Skeleton3D", "Timer"]:
		add_part(actor, type, ClassDB.instantiate(type))
	var glow := Animation.new()
	glow.add_track(Animation.TYPE_VALUE)
	glow.track_set_path(0, "OmniLight3D:omni_range")
	glow.track_insert_key(0, 0.0, 5.0)
	var library := AnimationLibrary.new()
	library.add_animation("glow", glow)
	add_part(actor, "Player", AnimationPlayer.new()).add_animation_library("", library)
	var state := AnimationNodeAnimation.new()
	state.animation = "glow"
	var machine := AnimationNodeStateMachine.new()
	machine.add_node("Glow", state)
	var mixer := add_part(actor, "Tree", AnimationTree.new())
	mixer.add_animation_library("", library)
	mixer.tree_root = machine
