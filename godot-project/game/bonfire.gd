extends Node
## A place to rest, in 3D or in 2D.

## The region that a rest resets, along with those below it.
@export var region := ""


func _on_used() -> void:
	get_tree().call_group(&"player", &"heal")
	Game.rest(region)
