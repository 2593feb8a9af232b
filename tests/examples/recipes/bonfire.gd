extends Node3D

@export var region := "Dungeon"
@export var save_path := "user://slot1.save"


func rest(player: Node) -> Error:
	await WorldStateSubsystem.reset_world_region(region, WsrfTags.REST, player).wait()
	var report: WsrfSaveReport = await WorldStateSubsystem.save_game(save_path).wait()
	return report.error
