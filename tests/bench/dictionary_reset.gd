extends RefCounted
## The usual hand-written reset: a dictionary of values for each node, written back with `set()`.

const TenVariables := preload("ten_variables.gd")
## 25 properties an actor, and one more where there are particles.
const PROPERTIES := {
	"RigidBody3D":
	[
		&"transform",
		&"visible",
		&"process_mode",
		&"collision_layer",
		&"collision_mask",
		&"freeze",
		&"mass",
		&"gravity_scale",
		&"linear_velocity",
		&"angular_velocity",
		&"sleeping",
	],
	"MeshInstance3D":
	[&"transform", &"visible", &"mesh", &"material_override", &"layers", &"cast_shadow"],
	"CollisionShape3D": [&"transform", &"disabled", &"shape"],
	"AudioStreamPlayer": [&"stream", &"volume_db", &"pitch_scale", &"bus", &"playing"],
	"GPUParticles3D": [&"emitting"],
}

var _saved: Dictionary[Node, Dictionary] = {}
## Arrays and dictionaries, which must be copied each time they are handed out.
var _collections: Dictionary[Node, Dictionary] = {}


func _init(actors: Array[Node]) -> void:
	for actor in actors:
		for node: Node in [actor] + actor.get_children():
			var names: Array = PROPERTIES[node.get_class()]
			_remember(node, names + TenVariables.NAMES if node.get_script() else names)


func restore() -> void:
	for node in _saved:
		var values := _saved[node]
		for property: StringName in values:
			node.set(property, values[property])
	for node in _collections:
		var values := _collections[node]
		for property: StringName in values:
			node.set(property, values[property].duplicate(true))


func _remember(node: Node, names: Array) -> void:
	for property: StringName in names:
		var value: Variant = node.get(property)
		if value is Array or value is Dictionary:
			_collections.get_or_add(node, {})[property] = value.duplicate(true)
		else:
			_saved.get_or_add(node, {})[property] = value
