extends StaticBody3D
## A gate that opens from behind. With the shortcut preset it stays open, and is saved that way.

const DemoGame := preload("../game/game.gd")
const DemoPlayer := preload("player.gd")
const DemoUsable := preload("../game/usable.gd")

## Whether the way is free.
var is_open := false

@onready var _usable: DemoUsable = $Usable
@onready var _animation: AnimationPlayer = $AnimationPlayer


func _on_used() -> void:
	var player: DemoPlayer = get_tree().get_first_node_in_group(&"player")
	if to_local(player.global_position).z > 0.0:
		DemoGame.find().announce("It opens from the cellar's side.")
		return
	is_open = true
	collision_layer = 0
	_usable.prompt = ""
	_animation.play(&"open")
	DemoGame.find().announce("The shortcut is open for good.")
