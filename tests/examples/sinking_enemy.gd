extends Node3D

var is_dying := false


func die() -> void:
	is_dying = true
	create_tween().tween_property(self, "position:y", -2.0, 0.5).finished.connect(queue_free)


func _wsrf_restore_state(_state: Dictionary) -> void:
	if is_dying:
		queue_free()
