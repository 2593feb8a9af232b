extends Area2D
## Freed when it is collected, and made again by a rest at the painting's own fire.


func _on_body_entered(_walker: Node2D) -> void:
	Progress.coins += 1
	queue_free()
