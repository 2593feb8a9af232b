extends RigidBody3D
## A barrel that is knocked about by shots, and blows up shortly after it catches fire.

const KIND := "prop"
const Kit := preload("parts/kit.gd")

var health := 2


func shoot():
	health -= 1
	apply_impulse(Vector3(1.5, 3, 0), Vector3(0, 0.3, 0))
	if health == 0:
		$Mesh.material_override.albedo_color = Color.ORANGE_RED
		get_tree().create_timer(0.7).timeout.connect(explode)


func explode():
	for body in $Blast.get_overlapping_bodies():
		if body.has_method("take_damage"):
			body.take_damage(4)
	queue_free()


static func build(actor):
	Kit.body(actor)
	Kit.area(actor, "Blast", Vector3(10, 10, 10))


static func furnish(level, _actor):
	Kit.ground(level)
	Kit.hero(level, Vector3(2, 0, 3))


static func moves():
	return [func(actor, _level): actor.shoot(), func(actor, _level): actor.shoot()]
