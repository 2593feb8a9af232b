extends Node

var _checkpoint: WsrfCheckpoint


func reach_flag() -> void:
	_checkpoint = WorldStateSubsystem.take_checkpoint()


func fall_into_pit() -> void:
	await WorldStateSubsystem.restore_checkpoint(_checkpoint).wait()
