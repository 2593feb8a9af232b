extends Node
## A place to rest, in 3D or in 2D.

const DemoGame := preload("game.gd")

## The region that a rest resets, along with those below it.
@export var region := ""


func _on_used() -> void:
	get_tree().call_group(&"player", &"heal")
	DemoGame.find().rest(region)
