extends Node3D

@export var coins := 50

@onready var _lid: Node3D = $Lid
@onready var _state: WsrfStateNode = $WsrfStateNode


func loot() -> int:
	if _state.is_consumed():
		return 0
	_state.consume(false)
	_lid.rotation_degrees.x = -80.0
	return coins
