extends Node2D

var _checkpoint: WsrfCheckpoint


## Connect each flag's `body_entered` to it.
func _on_flag_body_entered(body: Node2D) -> void:
	if body.is_in_group(&"player"):
		_checkpoint = WorldStateSubsystem.take_checkpoint()


func die() -> void:
	if _checkpoint:
		WorldStateSubsystem.restore_checkpoint(_checkpoint)
	else:
		get_tree().reload_current_scene.call_deferred()
