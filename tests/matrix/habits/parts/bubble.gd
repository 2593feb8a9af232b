extends Node2D
## A bubble that swells and rises as it appears.

const KIND := "prop"
const Kit := preload("kit.gd")


func _ready():
	scale = Vector2.ZERO
	var tween = create_tween()
	tween.tween_property(self, "scale", Vector2.ONE, 0.2)
	tween.tween_property(self, "position:y", -30.0, 0.2).as_relative()


static func build(node):
	Kit.sprite(node)
