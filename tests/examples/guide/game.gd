extends Node

const SAVE := "user://slot1.save"


func save_game() -> bool:
	var report: WsrfSaveReport = await WorldStateSubsystem.save_game(SAVE).wait()
	return report.error == OK


func has_save() -> bool:
	return not WorldStateSubsystem.read_save_info(SAVE).is_empty()


func continue_game() -> bool:
	var report: WsrfResetReport = await WorldStateSubsystem.continue_game(SAVE).wait()
	return report.was_successful()


func new_game(first_level: String) -> void:
	await WorldStateSubsystem.clear_session().wait()
	get_tree().change_scene_to_file(first_level)
