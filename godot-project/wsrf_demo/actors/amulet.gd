extends Area3D
## A unique pickup. Once it is consumed, only an older save or a new game brings it back.

const DemoGame := preload("../game/game.gd")
const DemoProgress := preload("../game/progress.gd")

@onready var _state: WsrfStateNode = $WsrfStateNode
@onready var _gem: Node3D = $Gem


func _process(delta: float) -> void:
	_gem.rotate_y(1.5 * delta)


func _on_body_entered(_player: Node3D) -> void:
	DemoProgress.find().has_amulet = true
	DemoGame.find().announce("You take the amulet. There is only one.")
	_state.consume()
