extends Node3D
## A status effect, added inside the player. A save or a journey keeps it, and a death ends it.

const FACTOR := 0.5

@onready var _bearer: Player = get_parent()


func _ready() -> void:
	_bearer.speed *= FACTOR


func _on_worn_off() -> void:
	_bearer.speed /= FACTOR
	queue_free()
