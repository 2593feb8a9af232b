@tool
extends RefCounted
## What a check is asked to do, read from text as a person types it.

const NAMES: Array[String] = ["scene", "press", "ignore", "seconds", "rounds"]
const ARROWS: Array[String] = ["ui_left", "ui_right", "ui_up", "ui_down"]
## These match the names of actions that would end the play, or undo it.
const ENDING := "escape|exit|menu|pause|quit|screen"
const UNDOING := "cheat|debug|(?<!re)load|new_?game|reset|restart|save|^test"
const DEFAULT_SECONDS := 8.0
const DEFAULT_ROUNDS := 3

## Why the check cannot start, with the fix. Empty if it can.
var error := ""
var scene := ""
var actions: Array[String] = []
## Wildcard patterns for `node` or `node:value`.
var ignored: Array[String] = []
var seconds := DEFAULT_SECONDS
var rounds := DEFAULT_ROUNDS


## `typed` has a text for any of NAMES. An empty one means the default.
func _init(typed: Dictionary[String, String]) -> void:
	for name in typed:
		if name not in NAMES:
			error = '"%s" is not an option. Use %s.' % [name, ", ".join(NAMES.slice(1))]
			return
	_read_scene(str(typed.get("scene", "")).strip_edges())
	_read_actions(_entries(str(typed.get("press", ""))))
	ignored = _entries(str(typed.get("ignore", "")))
	_read_numbers(
		str(typed.get("seconds", "")).strip_edges(), str(typed.get("rounds", "")).strip_edges()
	)


static func main_scene() -> String:
	return _path_of(ProjectSettings.get_setting("application/run/main_scene", ""))


## The project's own actions and the arrow keys. A game with no action of its own acts with
## `ui_accept`; in any other, that would only press the buttons of a menu.
static func default_actions() -> Array[String]:
	var own: Array[String] = []
	var disruptive := RegEx.create_from_string("(?i)%s|%s" % [ENDING, UNDOING])
	for action in _project_actions():
		if not action.begins_with("ui_") and not disruptive.search(action):
			own.append(action)
	if own.is_empty():
		own.append("ui_accept")
	return own + ARROWS


func _read_scene(text: String) -> void:
	scene = _path_of(text) if text else main_scene()
	if not text and not scene:
		error = "The project has no main scene. Name the scene to play."
	elif not ResourceLoader.exists(scene, "PackedScene"):
		error = 'There is no scene "%s". Give a path such as res://levels/cave.tscn.' % text


func _read_actions(patterns: Array[String]) -> void:
	if patterns.is_empty():
		actions = default_actions()
	for pattern in patterns:
		var is_known := false
		for action in _project_actions():
			if action.matchn(pattern):
				is_known = true
				if action not in actions:
					actions.append(action)
		if not is_known:
			var known := ", ".join(default_actions())
			error = 'The input map has no action "%s". It has %s.' % [pattern, known]


func _read_numbers(seconds_text: String, rounds_text: String) -> void:
	if seconds_text:
		seconds = seconds_text.to_float()
		if not seconds_text.is_valid_float() or seconds <= 0.0 or not is_finite(seconds):
			error = '"%s" is not a time to play. Give seconds, more than 0.' % seconds_text
	if rounds_text:
		rounds = rounds_text.to_int()
		if not rounds_text.is_valid_int() or rounds < 1:
			error = '"%s" is not a number of rounds. Give 1 or more.' % rounds_text


## The editor's own `InputMap` does not have the game's actions, so these come from the settings.
static func _project_actions() -> Array[String]:
	var names: Array[String] = []
	for setting in ProjectSettings.get_property_list():
		var name: String = setting.name
		# A name with a dot overrides an action for one platform.
		if name.begins_with("input/") and not (name.begins_with("input/ui_") and "." in name):
			names.append(name.trim_prefix("input/"))
	return names


static func _path_of(text: String) -> String:
	if text.begins_with("uid://"):
		var id := ResourceUID.text_to_id(text)
		return ResourceUID.get_id_path(id) if ResourceUID.has_id(id) else ""
	return ProjectSettings.localize_path(text) if text else ""


static func _entries(list: String) -> Array[String]:
	var entries: Array[String] = []
	for entry in list.split(","):
		if entry.strip_edges():
			entries.append(entry.strip_edges())
	return entries
