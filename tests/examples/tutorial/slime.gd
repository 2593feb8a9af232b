extends Sprite2D

var health := 3


func take_hit() -> void:
	health -= 1
	position.x += 60.0
	modulate = Color.RED
	if health == 0:
		queue_free()
