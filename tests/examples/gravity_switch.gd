extends Node2D
## Turns the world's gravity upside down.

const GRAVITY := PhysicsServer2D.AREA_PARAM_GRAVITY

@onready var _space := get_world_2d().space


func flip() -> void:
	PhysicsServer2D.area_set_param(_space, GRAVITY, -_gravity())


func _wsrf_capture_state() -> Dictionary:
	return {"gravity": _gravity()}


func _wsrf_restore_state(state: Dictionary) -> String:
	if state.get("gravity") is not float:
		return "its state has no gravity"
	PhysicsServer2D.area_set_param(_space, GRAVITY, state["gravity"])
	return ""


func _gravity() -> float:
	return PhysicsServer2D.area_get_param(_space, GRAVITY)
