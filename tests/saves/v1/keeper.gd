extends Node3D

@export var stats: SaveV1Stats

var health := 100
var value: Variant


## Nothing captures this metadata, so only custom state can bring it back.
func remember(state: Dictionary) -> void:
	set_meta("_custom", state)


func _on_part_renamed() -> void:
	health -= 1


func _wsrf_capture_state() -> Dictionary:
	return get_meta("_custom", {})


func _wsrf_restore_state(state: Dictionary) -> void:
	remember(state)
