class_name Slots
extends RefCounted
## Where the saves are. Each slot is a folder, with an autosave and a quick-save in it.

const COUNT := 3
const THUMBNAIL_SIZE := Vector2i(320, 180)

## The folder that holds the slots.
var root := "user://slots"
## The slot that is being played, from 1.
var current := 1


## The file of the current slot that is written at each rest and on entering a level.
func autosave_path() -> String:
	return _folder(current).path_join("auto.save")


## The file of the current slot that the player writes and loads with a key.
func quick_save_path() -> String:
	return _folder(current).path_join("quick.save")


## The newest save of [param slot], or an empty text if it has none.
func newest(slot: int) -> String:
	var saves := WorldStateSubsystem.list_saves(_folder(slot))
	return "" if saves.is_empty() else saves[0]


## Deletes all saves of [param slot].
func erase(slot: int) -> void:
	for path: String in WorldStateSubsystem.list_saves(_folder(slot)):
		WorldStateSubsystem.delete_save(path)


## Saves all actors, with what the title screen shows of [param level].
func save(path: String, level: Node) -> WsrfSaveReport:
	var options := WsrfSaveOptions.new()
	options.info = {"place": level.name.capitalize(), "coins": Progress.coins}
	if DisplayServer.get_name() != "headless":
		options.thumbnail = level.get_viewport().get_texture().get_image()
		options.thumbnail.resize(THUMBNAIL_SIZE.x, THUMBNAIL_SIZE.y, Image.INTERPOLATE_TRILINEAR)
	return WorldStateSubsystem.save_game(path, options)


func _folder(slot: int) -> String:
	return root.path_join(str(slot))
