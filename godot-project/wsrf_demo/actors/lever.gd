extends StaticBody3D
## Works a door, which it knows by Stable ID, so the link outlives both nodes.
##
## Its state node captures only exported variables. The others go through custom state.

const DemoBurst := preload("burst.gd")
const DemoDoor := preload("door.gd")
const DemoGame := preload("../game/game.gd")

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
func find_door() -> DemoDoor:
	return WorldStateSubsystem.find_loaded_actor(door_id) as DemoDoor


## Breaks it.
func take_hit() -> void:
	DemoBurst.spawn(self, Color.GOLDENROD)
	queue_free()


func _on_used() -> void:
	is_pulled = not is_pulled
	_handle.rotation.z = -_handle.rotation.z
	var door := find_door()
	if door:
		door.is_open = is_pulled
	else:
		DemoGame.find().announce("Nothing happens: its door is in splinters.")
