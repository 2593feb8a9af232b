extends Node3D

const OPEN_HEIGHT := 3.0

var is_open := false

var _slide: Tween


func open() -> void:
	is_open = true
	_slide = create_tween()
	_slide.tween_property(self, "position:y", OPEN_HEIGHT, 0.5)


func _wsrf_restore_state(_state: Dictionary) -> void:
	if _slide:
		_slide.kill()
	position.y = OPEN_HEIGHT if is_open else 0.0
