extends RefCounted
## Builds an actor like a real enemy: twenty nodes, a state machine and an idle animation.

const Enemy := preload("enemy.gd")
const State := preload("state.gd")
const StateMachine := preload("state_machine.gd")
const PARTS := {
	"Shape": "CollisionShape3D",
	"Model": "Node3D",
	"Model/Body": "MeshInstance3D",
	"Model/Head": "MeshInstance3D",
	"Model/Hand": "Marker3D",
	"Model/Hand/Sword": "MeshInstance3D",
	"Hurtbox": "Area3D",
	"Hurtbox/Shape": "CollisionShape3D",
	"Sight": "Area3D",
	"Sight/Shape": "CollisionShape3D",
	"Ledge": "RayCast3D",
	"Cooldown": "Timer",
	"Voice": "AudioStreamPlayer",
	"Animation": "AnimationPlayer",
	"States": "Node",
	"States/Idle": "Node",
	"States/Chase": "Node",
	"States/Attack": "Node",
	"States/Dead": "Node",
}


static func build() -> Node3D:
	var enemy := Enemy.new()
	enemy.collision_layer = 2
	for path: String in PARTS:
		var part: Node = ClassDB.instantiate(PARTS[path])
		part.name = path.get_file()
		enemy.get_node("./" + path.get_base_dir()).add_child(part)
		part.owner = enemy
		if part is CollisionShape3D:
			part.shape = SphereShape3D.new()
		elif part is MeshInstance3D:
			part.mesh = BoxMesh.new()
		elif part is Area3D:
			part.collision_layer = 4
		elif path.begins_with("States"):
			part.set_script(StateMachine if path == "States" else State)
	var player: AnimationPlayer = enemy.get_node("Animation")
	player.add_animation_library("", _animations())
	player.autoplay = "idle"
	return enemy


static func _animations() -> AnimationLibrary:
	var idle := Animation.new()
	idle.loop_mode = Animation.LOOP_LINEAR
	idle.add_track(Animation.TYPE_POSITION_3D)
	idle.track_set_path(0, "Model")
	idle.position_track_insert_key(0, 0.0, Vector3.ZERO)
	idle.position_track_insert_key(0, 0.5, Vector3.UP * 0.1)
	var library := AnimationLibrary.new()
	library.add_animation("idle", idle)
	return library
