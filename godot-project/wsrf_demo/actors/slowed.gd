extends Node3D
## A status effect, added inside the player. A save or a journey keeps it, and a death ends it.

const DemoPlayer := preload("player.gd")

const FACTOR := 0.5

@onready var _bearer: DemoPlayer = get_parent()


func _ready() -> void:
	_bearer.speed *= FACTOR


func _on_worn_off() -> void:
	_bearer.speed /= FACTOR
	queue_free()
