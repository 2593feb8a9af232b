class_name Bloodstain
extends Node3D
## The coins dropped at a death. Code spawns it, but it is Persistent: resets and saves keep it.

## What picking it up gives back.
var coins := 0


func _on_used() -> void:
	Progress.coins += coins
	Game.announce("You recover %d coins." % coins)
	queue_free()
