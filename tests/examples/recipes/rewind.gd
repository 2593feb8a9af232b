extends Node

var _history := WsrfHistory.new()


func _ready() -> void:
	_history.max_steps = 10 * Engine.physics_ticks_per_second


func _physics_process(_delta: float) -> void:
	if Input.is_action_pressed(&"rewind"):
		_history.undo()
	else:
		_history.record()
