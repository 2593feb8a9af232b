extends Node3D

const OPEN_HEIGHT := 3.0

var is_open := false


func open() -> void:
	is_open = true
	create_tween().tween_property(self, "position:y", OPEN_HEIGHT, 0.5)
