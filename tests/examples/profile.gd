extends Node
## Keeps a snapshot inside the game's own file.

const PROFILE := "user://profile.save"

var player_name := ""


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
