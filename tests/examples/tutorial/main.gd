extends Node2D

const SAVE := "user://tutorial.save"


func _unhandled_key_input(event: InputEvent) -> void:
	if not event.is_pressed() or event.is_echo():
		return
	match (event as InputEventKey).keycode:
		KEY_H:
			if has_node("Slime"):
				$Slime.take_hit()
		KEY_G:
			if has_node("Gem"):
				$Gem.queue_free()
		KEY_R:
			print(WorldStateSubsystem.reset_world(WsrfTags.REST))
		KEY_S:
			print("Save: ", error_string(WorldStateSubsystem.save_to_file(SAVE)))
		KEY_L:
			print(WorldStateSubsystem.load_from_file(SAVE))
		KEY_N:
			print(WorldStateSubsystem.clear_session())
