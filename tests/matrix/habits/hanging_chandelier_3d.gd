extends Node3D
## A chandelier that swings on a joint until its chain is cut, and breaks where it lands.

const KIND := "prop"
const Kit := preload("parts/kit.gd")

@onready var ring := $Ring


func push():
	ring.apply_central_impulse(Vector3(2, 0, 0))


func cut_chain():
	$Chain.queue_free()
	ring.sleeping = false
	ring.contact_monitor = true
	ring.max_contacts_reported = 1
	await ring.body_entered
	$Ring/Candles.hide()
	ring.set_deferred("freeze", true)
	set_meta("smashed", true)


static func build(actor):
	var body = Kit.body(Kit.add(actor, RigidBody3D.new(), "Ring", {"position": Vector3(0, 3, 0)}))
	Kit.add(body, OmniLight3D.new(), "Candles")
	Kit.add(actor, PinJoint3D.new(), "Chain", {"position": Vector3(0, 5, 0), "node_a": ^"../Ring"})


static func furnish(level, _actor):
	Kit.ground(level)


static func moves():
	return [func(actor, _level): actor.push(), func(actor, _level): actor.cut_chain()]
