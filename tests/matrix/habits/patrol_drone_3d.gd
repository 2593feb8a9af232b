extends Path3D
## A drone on a rail that turns back when it is shot, and leaves the rail behind when it dies.

const KIND := "enemy"
const Kit := preload("parts/kit.gd")

var speed := 3.0
var armor := 3

@onready var follow := $Follow


func _process(delta):
	if is_instance_valid(follow):
		follow.progress += speed * delta
		$Follow/Rotor.rotate_y(20.0 * delta)


func shoot():
	armor -= 1
	speed *= -1.5
	if armor == 0:
		follow.queue_free()


static func build(actor):
	actor.curve = Curve3D.new()
	for point in [Vector3.ZERO, Vector3(6, 0, 0), Vector3(6, 0, 6), Vector3(0, 0, 6)]:
		actor.curve.add_point(point)
	actor.curve.closed = true
	var rider = Kit.add(actor, PathFollow3D.new(), "Follow")
	Kit.mesh(rider, "Rotor")
	Kit.area(rider, "Hurtbox", Vector3.ONE)


static func moves():
	var fire = func(actor, _level): actor.shoot()
	return [fire, fire, fire]
