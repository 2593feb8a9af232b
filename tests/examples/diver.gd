extends Node
## Muffles all sound under water, with the first effect of the master bus.


func dive() -> void:
	AudioServer.set_bus_effect_enabled(0, 0, true)


func _wsrf_capture_state() -> Dictionary:
	return {"muffled": AudioServer.is_bus_effect_enabled(0, 0)}


func _wsrf_restore_state(state: Dictionary) -> void:
	AudioServer.set_bus_effect_enabled(0, 0, state["muffled"])
