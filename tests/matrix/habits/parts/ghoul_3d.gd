extends CharacterBody3D
## A ghoul that rises out of the ground and then shuffles forward.

const KIND := "enemy"
const Kit := preload("kit.gd")

var speed := 1.0
var grave: Node3D


func _ready():
	set_physics_process(false)
	await create_tween().tween_property($Mesh, "position:y", 0.0, 0.5).from(-1.0).finished
	set_physics_process(true)


func _physics_process(_delta):
	velocity = -basis.z * speed
	move_and_slide()


func die():
	if is_instance_valid(grave):
		grave.risen -= 1
	queue_free()


static func build(node):
	Kit.body(node)
	node.add_to_group("ghouls", true)
