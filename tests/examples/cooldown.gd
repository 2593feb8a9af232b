extends Node
## A spell that can be cast once a minute, by the clock.

var ready_at := 0


func cast() -> bool:
	if Time.get_ticks_msec() < ready_at:
		return false
	ready_at = Time.get_ticks_msec() + 60_000
	return true


func _wsrf_capture_state() -> Dictionary:
	return {"left": maxi(ready_at - Time.get_ticks_msec(), 0)}


func _wsrf_restore_state(state: Dictionary) -> void:
	ready_at = Time.get_ticks_msec() + state["left"]
