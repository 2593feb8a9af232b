extends Node

const SAVE := "user://slot1.save"
const OLD_SAVE := "user://progress.json"

var coins := 0


func load_game() -> void:
	var scene: String = WorldStateSubsystem.read_save_info(SAVE).get("scene", "")
	await fade_out_and_free_level()
	await WorldStateSubsystem.load_from_file(SAVE).wait()
	await open_level(scene)


func convert_old_save() -> void:
	if FileAccess.file_exists(OLD_SAVE) and not FileAccess.file_exists(SAVE):
		await load_old_save()
		await WorldStateSubsystem.save_game(SAVE).wait()


func fade_out_and_free_level() -> void:
	await get_tree().create_timer(0.1).timeout
	get_tree().unload_current_scene()


func open_level(scene: String) -> void:
	get_tree().change_scene_to_file(scene)
	await get_tree().scene_changed


func load_old_save() -> void:
	var old: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(OLD_SAVE))
	coins = old["coins"]
	await open_level(str(old["level"]))
	await get_tree().process_frame
