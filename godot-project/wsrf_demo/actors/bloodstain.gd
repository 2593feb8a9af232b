extends Node3D
## The coins dropped at a death. Code spawns it, but it is Persistent: resets and saves keep it.

const DemoGame := preload("../game/game.gd")
const DemoProgress := preload("../game/progress.gd")

## What picking it up gives back.
var coins := 0


func _on_used() -> void:
	DemoProgress.find().coins += coins
	DemoGame.find().announce("You recover %d coins." % coins)
	queue_free()
