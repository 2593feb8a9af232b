extends Node3D


func retry() -> void:
	WorldStateSubsystem.reset_world_region("Arena", WsrfTags.ENCOUNTER_RESTART)
