@tool
extends RefCounted
## Reads and writes the project settings that save the whole game.

const EVERYTHING := "wsrf/tracking/everything"
const IGNORED := "wsrf/tracking/ignored_autoloads"
const SUBSYSTEM := "WorldStateSubsystem"
const MENU := "res://addons/wsrf/ui/save_menu.tscn"
const MENU_NAME := "SaveMenu"
## How the words begin that mark an autoload as no part of a playthrough.
const NOT_OF_PLAY: Array[String] = [
	"setting", "option", "config", "preference", "prefs", "debug", "console"
]


static func is_on() -> bool:
	return ProjectSettings.get_setting(EVERYTHING, false)


static func has_menu() -> bool:
	return MENU in _autoload_paths().values()


## Whether each of the game's own autoloads should be saved. Names are only guessed from until
## the setting is on, since the list of ignored autoloads is then the user's choice.
static func propose() -> Dictionary[String, bool]:
	var proposed: Dictionary[String, bool] = {}
	var paths := _autoload_paths()
	var ignored := _ignored()
	for autoload in paths:
		if autoload != SUBSYSTEM and paths[autoload] != MENU:
			var is_ignored := ignored.any(_names.bind(autoload))
			proposed[autoload] = not is_ignored and (is_on() or _sounds_like_play(autoload))
	return proposed


## Takes whether each autoload is saved. Other entries of the ignored list stay.
static func turn_on(saved: Dictionary[String, bool]) -> void:
	var ignored := _ignored()
	for autoload in saved:
		ignored = ignored.filter(func(entry: String) -> bool: return not _names(entry, autoload))
	for autoload in saved:
		if not saved[autoload]:
			ignored.append(autoload)
	ProjectSettings.set_setting(IGNORED, PackedStringArray(ignored))
	ProjectSettings.set_setting(EVERYTHING, true)


## Adds the save menu as an autoload, under a name that the project does not use yet.
static func add_menu(plugin: EditorPlugin) -> void:
	var taken := _autoload_paths().keys()
	for global in ProjectSettings.get_global_class_list():
		taken.append(String(global["class"]))
	var autoload := MENU_NAME
	var number := 1
	while autoload in taken:
		number += 1
		autoload = MENU_NAME + str(number)
	plugin.add_autoload_singleton(autoload, MENU)


static func _autoload_paths() -> Dictionary[String, String]:
	var paths: Dictionary[String, String] = {}
	for property in ProjectSettings.get_property_list():
		var setting: String = property.name
		if setting.begins_with("autoload/"):
			var path := str(ProjectSettings.get_setting(setting)).trim_prefix("*")
			var uid := ResourceUID.text_to_id(path)
			path = ResourceUID.get_id_path(uid) if ResourceUID.has_id(uid) else path
			paths[setting.trim_prefix("autoload/")] = path
	return paths


static func _ignored() -> Array:
	var value: Variant = ProjectSettings.get_setting(IGNORED, [])
	return Array(value.split(",", false) if value is String else value)


## The game reads an entry without regard to its case, or to spaces around it.
static func _names(entry: String, autoload: String) -> bool:
	return entry.strip_edges().nocasecmp_to(autoload) == 0


static func _sounds_like_play(autoload: String) -> bool:
	var words := "_" + autoload.to_snake_case()
	return not NOT_OF_PLAY.any(func(start: String) -> bool: return "_" + start in words)
