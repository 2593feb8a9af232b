@tool
extends "res://support/editor_test.gd"

const TIMEOUT := 240.0
const AUTOLOAD := '[autoload]\nWorldStateSubsystem="*res://addons/wsrf/world_state_subsystem.gd"\n'


## This project had the extension listed before its first import, as `cargo xtask install` does.
func test_a_project_that_was_new_to_the_addon_has_version_2_and_gets_no_notice() -> void:
	check_eq(_saved_version("res://"), 2)
	panels().defaults_notice.show_if_due()
	check(not panels().defaults_notice.visible)


func test_a_project_that_has_the_autoload_stays_at_version_1() -> void:
	var project := import_project("upgraded", {"project.godot": "config_version=5\n" + AUTOLOAD})
	check_eq(_saved_version(project), 1)
	var remembered := ConfigFile.new()
	remembered.load(project + ".godot/editor/project_metadata.cfg")
	check(not remembered.has_section("wsrf"), "an import does not use up the notice")


func test_a_new_project_that_names_version_1_keeps_it() -> void:
	var settings := "config_version=5\n[wsrf]\ncompatibility/defaults=1\n"
	var project := import_project("named", {"project.godot": settings})
	check_has(FileAccess.get_file_as_string(project + "project.godot"), "WorldStateSubsystem=")
	check_eq(_saved_version(project), 1)


func test_at_version_1_the_notice_shows_until_it_is_answered_and_can_switch() -> void:
	var notice := panels().defaults_notice
	var answers := {notice.get_cancel_button(): 1, notice.get_ok_button(): 2}
	for button: Button in answers:
		EditorInterface.get_editor_settings().set_project_metadata(
			notice.SECTION, notice.KEY, false
		)
		set_setting(DEFAULTS_SETTING, 1)
		notice.show_if_due()
		check(notice.visible, "it shows")
		button.pressed.emit()
		await frames(2)
		check_eq(_saved_version("res://"), answers[button], button.text)
		set_setting(DEFAULTS_SETTING, 1)
		notice.show_if_due()
		check(not notice.visible, "it does not show again")


func _saved_version(project: String) -> int:
	var saved := ConfigFile.new()
	saved.load(project + "project.godot")
	return saved.get_value("wsrf", "compatibility/defaults", 1)
