extends CharacterBody3D

var health := 100
var deaths := 0

@onready var _state: WsrfStateNode = $WsrfStateNode


func sit_at_bonfire() -> void:
	health = 100
	_state.capture_baseline()


func die() -> void:
	deaths += 1
	WorldStateSubsystem.reset_world(WsrfTags.PLAYER_DEATH, self)
