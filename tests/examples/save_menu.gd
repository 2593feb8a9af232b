extends Node
## Saves and loads, to WSRF's own file or inside the game's.

const SLOT := "user://saves/slot1.save"
const PROFILE := "user://profile.save"

var player_name := ""


func save_game() -> bool:
	return WorldStateSubsystem.save_to_file(SLOT) == OK


func load_game() -> bool:
	if not FileAccess.file_exists(SLOT):
		return false
	var report: WsrfResetReport = await WorldStateSubsystem.load_from_file(SLOT).wait()
	return report.was_successful()


func save_profile() -> bool:
	var world := WorldStateSubsystem.export_persistent_snapshot()
	if world.is_empty():
		return false
	var file := FileAccess.open(PROFILE, FileAccess.WRITE)
	return file != null and file.store_var({"name": player_name, "world": world})


func load_profile(file: FileAccess) -> WsrfResetReport:
	var profile: Dictionary = file.get_var()
	player_name = profile["name"]
	return WorldStateSubsystem.import_persistent_snapshot(profile["world"])
