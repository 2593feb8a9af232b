extends Node3D
## Remembers its prey through respawns and saves.

var prey: Node


func _wsrf_capture_state() -> Dictionary:
	return {"prey": WorldStateSubsystem.get_stable_id(prey) if is_instance_valid(prey) else ""}


func _wsrf_restore_state(state: Dictionary) -> void:
	prey = WorldStateSubsystem.find_loaded_actor(state.get("prey", ""))
