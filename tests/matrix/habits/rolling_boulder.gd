extends RigidBody2D
## A boulder that is shoved about, and can be sent back to where it started.

const KIND := "prop"
const Kit := preload("parts/kit.gd")

var wants_reset := false
var bumps := 0

@onready var start := global_transform


func _integrate_forces(state):
	if wants_reset:
		wants_reset = false
		state.transform = start
		state.linear_velocity = Vector2.ZERO
		state.angular_velocity = 0.0


func shove():
	apply_central_impulse(Vector2(120, -150))
	add_constant_torque(50.0)


func _on_body_entered(_body):
	bumps += 1


static func build(actor):
	actor.contact_monitor = true
	actor.max_contacts_reported = 2
	actor.can_sleep = false
	Kit.sprite(actor)
	Kit.add(actor, CollisionShape2D.new(), "CollisionShape2D", {"shape": CircleShape2D.new()})
	Kit.wire(actor.body_entered, actor._on_body_entered)


static func furnish(level, _actor):
	Kit.ground(level)


static func moves():
	var push = func(actor, _level): actor.shove()
	return [push, push, func(actor, _level): actor.wants_reset = true]
