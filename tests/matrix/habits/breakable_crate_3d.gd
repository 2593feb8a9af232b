extends StaticBody3D
## A crate that darkens as it is hit, and bursts into planks that clean themselves up.

const KIND := "prop"
const Kit := preload("parts/kit.gd")

@export var durability := 2


func smash():
	durability -= 1
	var material = $Mesh.material_override
	material.albedo_color = material.albedo_color.darkened(0.3)
	if durability > 0:
		return
	for i in 3:
		var plank := RigidBody3D.new()
		plank.add_child($Mesh.duplicate())
		plank.add_child($CollisionShape3D.duplicate())
		get_tree().current_scene.add_child(plank)
		plank.global_position = global_position + Vector3(0, i * 1.1, 0)
		plank.linear_velocity = Vector3(randf_range(-2, 2), 3, randf_range(-2, 2))
		get_tree().create_timer(1.8).timeout.connect(plank.queue_free)
	queue_free()


static func build(actor):
	Kit.body(actor)


static func furnish(level, _actor):
	Kit.ground(level)


static func moves():
	return [func(actor, _level): actor.smash(), func(actor, _level): actor.smash()]
