class_name Lever
extends StaticBody3D
## Works a [Door], which it knows by Stable ID, so the link outlives both nodes.
##
## Its state node captures only exported variables. The others go through custom state.

## The Stable ID of its door.
var door_id := ""
## Whether it holds the door open.
var is_pulled := false

@onready var _handle: Node3D = $Handle


func _wsrf_capture_state() -> Dictionary:
	return {"door_id": door_id, "is_pulled": is_pulled}


func _wsrf_restore_state(state: Dictionary) -> void:
	door_id = state["door_id"]
	is_pulled = state["is_pulled"]


## Its door, or [code]null[/code] while that is destroyed.
func find_door() -> Door:
	return WorldStateSubsystem.find_loaded_actor(door_id) as Door


## Breaks it.
func take_hit() -> void:
	Burst.spawn(self, Color.GOLDENROD)
	queue_free()


func _on_used() -> void:
	is_pulled = not is_pulled
	_handle.rotation.z = -_handle.rotation.z
	var door := find_door()
	if door:
		door.is_open = is_pulled
	else:
		Game.announce("Nothing happens: its door is in splinters.")
