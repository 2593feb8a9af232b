extends Node
## Loads copies of one room, each with records of its own.

@export var room_scene: PackedScene


func open_room(key: String) -> Node:
	var room := room_scene.instantiate()
	var level: WsrfLevel = room.get_node("WsrfLevel")
	level.instance_key = key
	add_child(room)
	return room


func reset_room(room: Node) -> void:
	WorldStateSubsystem.reset_world_region_in_context("Dungeon", WsrfTags.REGION, room)
