@tool
extends "res://support/editor_test.gd"
## The offer to save the whole game.

const Greeting := preload("res://addons/wsrf/editor/greeting/greeting.gd")
const WholeGame := preload("res://addons/wsrf/editor/greeting/whole_game.gd")

const TIMEOUT := 180.0

var _greeting: Greeting


func tidy() -> void:
	_greeting.hide()
	for autoload: String in ["SaveMenu", "SaveMenu2"]:
		if WholeGame._autoload_paths().get(autoload) == WholeGame.MENU:
			panels().get_parent().remove_autoload_singleton(autoload)
	await super()


func test_it_never_opens_by_itself_without_a_window_or_in_an_export() -> void:
	_start([])
	check(_greeting.is_due())
	await frames(Greeting.QUIET_FRAMES * 2)
	check(not _greeting.visible and not _greeting.is_processing())
	check(Greeting.is_attended("X11", ["--editor"]))
	check(not Greeting.is_attended("X11", ["--editor", "--export-pack", "Linux"]))


func test_it_opens_once_and_declining_changes_nothing() -> void:
	_start(["Inventory", "Settings"])
	var before := FileAccess.get_file_as_string("res://project.godot")
	_greeting.set_process(true)
	await until(func() -> bool: return _greeting.visible, "it opens")
	_greeting.get_cancel_button().pressed.emit()
	await frames(2)
	_greeting.set_process(true)
	await until(func() -> bool: return not _greeting.is_processing(), "it has looked again")
	check(not _greeting.visible)
	ProjectSettings.save()
	check_eq(FileAccess.get_file_as_string("res://project.godot"), before)


func test_it_is_not_due_in_a_project_that_uses_wsrf() -> void:
	_start([])
	write_scene("plain.tscn", [["Plain", "Node"]])
	check(_greeting.is_due())
	set_setting(WholeGame.EVERYTHING, true)
	check(not _greeting.is_due())
	_start([])
	check(_greeting.is_due())
	write_actor("rat.tscn")
	check(not _greeting.is_due())


func test_accepting_saves_the_setting_the_unticked_autoloads_and_the_menu() -> void:
	_start(["Adoption", "GameSettings", "debug_draw", "Music"])
	choose_tool("Save the Whole Game...")
	check(_greeting.visible)
	var proposed := {
		"EarlyBird": true,
		"Adoption": true,
		"GameSettings": false,
		"debug_draw": false,
		"Music": true
	}
	check_eq(_ticks(), proposed)
	_greeting.autoloads.get_root().get_child(-1).set_checked(0, false)
	var file := await _accept()
	check_eq(file.get_value("wsrf", "tracking/everything"), true)
	check_eq(_ignored_in(file), ["GameSettings", "debug_draw", "Music"])
	var menu: String = file.get_value("autoload", "SaveMenu")
	check_eq(ResourceUID.ensure_path(menu.trim_prefix("*")), WholeGame.MENU)
	await until(_is_toast.bind("press Escape"), "it says what to do next")

	_greeting.open()
	check(not _greeting.menu_tick.visible and "SaveMenu" not in _ticks())
	check(not (await _accept()).has_section_key("autoload", "SaveMenu2"))


func test_it_shows_and_keeps_earlier_choices() -> void:
	_start(["Music", "Settings", "Cheats"])
	set_setting(WholeGame.EVERYTHING, true)
	set_setting(WholeGame.IGNORED, PackedStringArray([" music ", "Gone", "cheats"]))
	_greeting.open()
	check_eq(_ticks(), {"EarlyBird": true, "Music": false, "Settings": true, "Cheats": false})
	_greeting.autoloads.get_root().get_child(-1).set_checked(0, true)
	_greeting.menu_tick.button_pressed = false
	check_eq(_ignored_in(await _accept()), ["Gone", "Music"])
	check(not WholeGame.has_menu())
	await until(_is_toast.bind("save_game()"), "it says what to do next")


func test_the_menu_does_not_replace_an_autoload_of_its_name() -> void:
	_start(["SaveMenu"])
	_greeting.open()
	var file := await _accept()
	check_has(file.get_value("autoload", "SaveMenu"), "SaveMenu.gd")
	check_eq(WholeGame._autoload_paths().get("SaveMenu2"), WholeGame.MENU)


func test_its_links_lead_to_the_guide_and_the_demo() -> void:
	_start([])
	_greeting.open()
	var buttons := _greeting.find_children("*", "LinkButton", true, false)
	for index in 2:
		buttons[index].pressed.emit()
		check(_greeting.links.visible)
		check_has(_greeting.links.dialog_text, ["The guide", "The demo"][index])
		_greeting.links.hide()


## Makes this a project that has not been greeted, and has these autoloads too.
func _start(autoloads: Array) -> void:
	_greeting = panels().greeting
	EditorInterface.get_editor_settings().set_project_metadata("wsrf", "greeted", false)
	set_setting(WholeGame.EVERYTHING, false)
	set_setting(WholeGame.IGNORED, PackedStringArray())
	for autoload: String in autoloads:
		set_setting("autoload/" + autoload, write(autoload + ".gd", "extends Node\n"))


func _is_toast(text: String) -> bool:
	var labels := EditorInterface.get_editor_toaster().find_children("*", "Label", true, false)
	return labels.any(func(label: Label) -> bool: return text in label.text)


func _ticks() -> Dictionary:
	var ticks := {}
	for row in _greeting.autoloads.get_root().get_children():
		ticks[row.get_text(0)] = row.is_checked(0)
	return ticks


## Returns `project.godot` as it is right afterwards.
func _accept() -> ConfigFile:
	_greeting.get_ok_button().pressed.emit()
	var file := ConfigFile.new()
	file.load("res://project.godot")
	await frames(2)
	return file


func _ignored_in(file: ConfigFile) -> Array:
	return Array(file.get_value("wsrf", "tracking/ignored_autoloads"))
