extends Node3D

@onready var _state: WsrfStateNode = $WsrfStateNode


func retry() -> void:
	WorldStateSubsystem.reset_world_region("Arena", WsrfTags.ENCOUNTER_RESTART)


func _on_boss_died() -> void:
	_state.consume()
