extends Node3D
## A statue that turns by quarters, and opens a wall when its beam finds the receiver.

signal aligned

const KIND := "puzzle"
const Kit := preload("parts/kit.gd")

var target_angle := 0.0

@onready var beam := $Beam


func _physics_process(delta):
	rotation.y = rotate_toward(rotation.y, target_angle, 3.0 * delta)
	if beam.enabled and beam.is_colliding() and beam.get_collider().has_meta("receiver"):
		beam.enabled = false
		$Mesh.mesh.size.y = 2.0
		aligned.emit()


func turn():
	if beam.enabled:
		target_angle = wrapf(target_angle + PI / 2, -PI, PI)


static func build(actor):
	Kit.mesh(actor)
	Kit.add(actor, RayCast3D.new(), "Beam", {"target_position": Vector3(0, 0, -10)})


static func furnish(level, actor):
	var receiver = Kit.add(level, StaticBody3D.new(), "Receiver", {"position": Vector3(0, 0, 5)})
	Kit.body(receiver).set_meta("receiver", true)
	var wall = Kit.add(level, StaticBody3D.new(), "Wall", {"position": Vector3(20, 0, 0)})
	Kit.wire(actor.aligned, Kit.body(wall).queue_free)


static func moves():
	return [func(actor, _level): actor.turn(), func(actor, _level): actor.turn()]
