extends Area2D
## A piece of loot that is worth some points.

const KIND := "pickup"
const Kit := preload("kit.gd")

var value := 1


func collect():
	get_node("/root/Game").add_score(value)
	queue_free()


static func build(node):
	Kit.body(node)
	node.add_to_group("loot", true)
