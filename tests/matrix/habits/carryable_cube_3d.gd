extends RigidBody3D
## A cube that becomes the child of whoever carries it.

const KIND := "prop"
const Kit := preload("parts/kit.gd")

var holder: Node3D

@onready var home := get_parent()


func pick_up(by):
	holder = by
	freeze = true
	add_collision_exception_with(by)
	reparent(by.get_node("Hand"))
	transform = Transform3D.IDENTITY


func throw():
	reparent(home)
	freeze = false
	linear_velocity = -holder.global_basis.z * 4.0 + Vector3.UP * 2.0
	remove_collision_exception_with(holder)
	holder = null


static func build(actor):
	Kit.body(actor)


static func furnish(level, _actor):
	Kit.ground(level)
	var hero = Kit.hero(level, Vector3(2, 0, 0))
	Kit.add(hero, Marker3D.new(), "Hand", {"position": Vector3(0, 0.5, -1.2)})


static func moves():
	return [
		func(actor, level): actor.pick_up(level.get_node("Hero")),
		func(_actor, level): level.get_node("Hero").position.x += 4,
		func(actor, _level): actor.throw(),
	]
