extends Node2D
## A network of roads in an AStar2D, which gains a shortcut and then loses a town to a flood.

const KIND := "puzzle"
const Kit := preload("parts/kit.gd")

var roads := AStar2D.new()
var route := PackedVector2Array()


func _ready():
	roads.add_point(0, Vector2.ZERO)
	roads.add_point(1, Vector2(50, 80))
	roads.add_point(2, Vector2(100, 0))
	roads.connect_points(0, 1)
	roads.connect_points(1, 2)


func build_shortcut():
	var id := roads.get_available_point_id()
	roads.add_point(id, Vector2(50, 10))
	roads.connect_points(0, id)
	roads.connect_points(id, 2)


func send_cart():
	route = roads.get_point_path(0, 2)


static func build(actor):
	Kit.sprite(actor)


static func moves():
	var flood = func(actor, _level):
		actor.send_cart()
		actor.roads.set_point_disabled(1)
	return [
		func(actor, _level): actor.build_shortcut(),
		flood,
		func(actor, _level): actor.send_cart(),
	]
