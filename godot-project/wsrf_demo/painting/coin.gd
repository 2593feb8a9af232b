extends Area2D
## Freed when it is collected, and made again by a rest at the painting's own fire.

const DemoProgress := preload("../game/progress.gd")


func _on_body_entered(_walker: Node2D) -> void:
	DemoProgress.find().coins += 1
	queue_free()
