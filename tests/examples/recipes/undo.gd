extends Node2D

var moves := 0

var _history := WsrfHistory.new()


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"ui_redo"):
		_history.redo()
	elif event.is_action_pressed(&"ui_undo"):
		_history.undo()


func push(crate: Node2D, step: Vector2) -> void:
	_history.record()
	crate.position += step
	moves += 1
