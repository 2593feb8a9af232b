extends Node2D
## A trap that keeps its spare arrows outside the tree, and takes each back after its flight.

const KIND := "spawner"
const Kit := preload("parts/kit.gd")

var spare := []
var flying := []


func _ready():
	for i in 5:
		var arrow := Sprite2D.new()
		arrow.texture = $Sprite.texture
		spare.append(arrow)


func _process(delta):
	for arrow in flying.duplicate():
		arrow.position += arrow.transform.x * 200.0 * delta
		if arrow.position.length() > 240.0:
			flying.erase(arrow)
			remove_child(arrow)
			spare.append(arrow)


func _notification(what):
	if what == NOTIFICATION_PREDELETE:
		for arrow in spare:
			arrow.free()


func volley():
	for angle in [-0.2, 0.2]:
		if spare.is_empty():
			return
		var arrow = spare.pop_back()
		arrow.transform = Transform2D(angle, Vector2.ZERO)
		add_child(arrow)
		flying.append(arrow)


static func build(actor):
	Kit.sprite(actor)


static func moves():
	var trip = func(actor, _level): actor.volley()
	return [trip, trip, trip]
