extends Area2D
## A bat whose states are plain objects, each of which returns the one that follows it.

const KIND := "enemy"
const Kit := preload("parts/kit.gd")

var state = Hanging.new()

@onready var perch := position


class Hanging:
	func update(_bat, _delta):
		return self


class Swooping:
	var prey
	var time_left := 0.9

	func _init(target):
		prey = target

	func update(bat, delta):
		bat.position = bat.position.move_toward(prey.position, 140.0 * delta)
		time_left -= delta
		if time_left > 0.0:
			return self
		return Returning.new()


class Returning:
	func update(bat, delta):
		bat.position = bat.position.move_toward(bat.perch, 90.0 * delta)
		if bat.position == bat.perch:
			return Hanging.new()
		return self


func _physics_process(delta):
	state = state.update(self, delta)


func wake(target):
	if state is Hanging:
		state = Swooping.new(target)


static func build(actor):
	Kit.body(actor)


static func furnish(level, _actor):
	Kit.hero(level, Vector2(150, 80))


static func moves():
	var disturb = func(actor, level): actor.wake(level.get_node("Hero"))
	return [disturb, disturb, func(actor, _level): actor.queue_free()]
