extends RigidBody2D
## A puck whose damping, material and collision exceptions are changed by spells.

const KIND := "prop"
const Kit := preload("parts/kit.gd")


func turn_to_rubber():
	linear_damp = 3.0
	angular_damp = 2.0
	physics_material_override.bounce = 0.8
	physics_material_override.friction = 0.1


func phase_through(body):
	add_collision_exception_with(body)


static func build(actor):
	Kit.body(actor)
	actor.gravity_scale = 0.0
	actor.linear_damp = 5.0
	actor.lock_rotation = true
	actor.can_sleep = false
	actor.physics_material_override = PhysicsMaterial.new()
	actor.physics_material_override.resource_local_to_scene = true


static func furnish(level, _actor):
	Kit.body(Kit.add(level, StaticBody2D.new(), "Wall", {"position": Vector2(40, 0)}))


static func moves():
	return [
		func(actor, _level): actor.turn_to_rubber(),
		func(actor, level): actor.phase_through(level.get_node("Wall")),
		func(actor, _level): actor.apply_central_impulse(Vector2(240, 0)),
	]
