extends Node3D

@export var region := "Dungeon"
@export var save_path := "user://slot1.save"


func rest(player: Node) -> Error:
	await WorldStateSubsystem.reset_world_region(region, WsrfTags.REST, player).wait()
	return WorldStateSubsystem.save_to_file(save_path)
