extends StaticBody3D
## Pays once. It is consumed without being removed, so it stays in the level with its lid up.

const DemoGame := preload("../game/game.gd")
const DemoProgress := preload("../game/progress.gd")
const DemoUsable := preload("../game/usable.gd")

## What opening it earns.
@export var coins := 50

@onready var _state: WsrfStateNode = $WsrfStateNode
@onready var _usable: DemoUsable = $Usable
@onready var _lid: Node3D = $Lid


func _on_used() -> void:
	_lid.rotation_degrees.x = -110.0
	_usable.prompt = ""
	DemoProgress.find().coins += coins
	DemoGame.find().announce("%d coins. No rest will refill this chest." % coins)
	_state.consume(false)
