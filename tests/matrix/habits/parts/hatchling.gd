extends Node2D
## A chick that trails whatever it was told to follow.

const KIND := "npc"
const Kit := preload("kit.gd")

var leader: Node2D


func _process(delta):
	if is_instance_valid(leader) and position.distance_to(leader.position) > 18.0:
		position = position.lerp(leader.position, 2.0 * delta)


static func build(node):
	Kit.sprite(node)
