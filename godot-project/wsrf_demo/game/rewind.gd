extends Node
## A checkpoint, and an undo for each attack or use. Both are saves that stay in memory.

const DemoGame := preload("game.gd")

var _checkpoint: WsrfCheckpoint
var _history := WsrfHistory.new()


func _ready() -> void:
	DemoGame.find().started_over.connect(_on_started_over)
	# Undo stays within a level. The checkpoint can lead back to another.
	get_tree().scene_changed.connect(_history.clear)


# This comes before every _unhandled_input(), so a move is recorded before it is made.
func _input(event: InputEvent) -> void:
	if not DemoGame.find().is_in_level():
		return
	if event.is_action_pressed(&"attack") or event.is_action_pressed(&"use"):
		_history.record()
	elif event.is_action_pressed(&"undo"):
		_undo()
	elif event.is_action_pressed(&"take_checkpoint"):
		_checkpoint = WorldStateSubsystem.take_checkpoint()
		DemoGame.find().announce("Checkpoint taken.")
	elif event.is_action_pressed(&"restore_checkpoint"):
		_restore_checkpoint()


func _undo() -> void:
	if _history.undo():
		DemoGame.find().announce_going_back("Undo", "Undone.")
	else:
		DemoGame.find().announce("There is nothing to undo.")


func _restore_checkpoint() -> void:
	if _checkpoint == null:
		DemoGame.find().announce("There is no checkpoint yet.")
	elif await DemoGame.find().succeeds(WorldStateSubsystem.restore_checkpoint(_checkpoint)):
		DemoGame.find().announce_going_back("Checkpoint", "Back at the checkpoint.")


func _on_started_over() -> void:
	_checkpoint = null
	_history.clear()
