extends Node3D
## An enemy that knows nothing of WSRF.

signal died

var health := 3


func take_hit(damage: int) -> void:
	health -= damage
	if health <= 0:
		died.emit()
		queue_free()
