extends Node3D
## Ends its own tween, which would otherwise go on moving the restored door.

var _slide: Tween


func open() -> void:
	_slide = create_tween()
	_slide.tween_property(self, "position:y", 3.0, 0.5)


func _wsrf_reset_started(_request: WsrfResetRequest) -> void:
	if _slide:
		_slide.kill()
