extends WsrfTest
## `cli.gd -- check` plays a game, saves, continues in a second process, and prints what differs.

const Fixes := preload("res://addons/wsrf/check/fixes.gd")

const EDITOR_BINARY_ONLY := true
const TIMEOUT := 600
const FIXTURES := "suites/check/fixtures/"
const BRIEF := "--seconds=1 --rounds=1"
const AUTOSAVER := """extends Node
var coins := 0
func _init(): FileAccess.open("user://slot.save", FileAccess.WRITE).store_string("overwritten")
func _input(_event): coins = 7
"""
const PROJECT := """config_version=5
[application]
config/name="Checked game"
run/main_scene="res://main.tscn"
[autoload]
WorldStateSubsystem="*res://addons/wsrf/world_state_subsystem.gd"
Autosaver="*res://autosaver.gd"
Settings="*res://autosaver.gd"
[wsrf]
tracking/ignored_autoloads=PackedStringArray("Settings")
"""


func test_a_game_that_saves_right_has_no_difference() -> void:
	var result := _check(FIXTURES + "sound.tscn --seconds=1 --rounds=2")
	check_eq(result.exit_code, 0, result.output)
	check_eq(result.findings, [])
	check_has(result.output, "Round 2 of 2: continuing")
	check_has(result.output, "0 differences after 2 loads")
	check(not "Note:" in result.output, result.output)


func test_a_play_that_changes_nothing_is_pointed_out() -> void:
	check_has(_check(FIXTURES + "crumb.tscn " + BRIEF).output, "Note: Play changed nothing")


func test_an_unsaved_value_gives_exactly_its_line() -> void:
	var result := _check(FIXTURES + "unsaved_score.tscn --seconds=1 --rounds=2")
	check_eq(result.exit_code, 1, result.output)
	check_eq(result.findings, ["Level/Score: coins is 0, not 7", Fixes.NO_ACTOR])


func test_many_differences_with_one_cause_take_few_lines() -> void:
	var result := _check(FIXTURES + "many_scores.tscn " + BRIEF)
	var expected := [
		"Level/A: coins is 0, not 7 (and 1 more like it)",
		"Level/Hud/One: coins is 0, not 7",
		"Level/Hud/Three: coins is 0, not 7",
		"Level/Hud/Two: coins is 0, not 7",
		"Level/Hud: 2 more differences in it",
		Fixes.NO_ACTOR,
	]
	check_eq(result.findings, expected)
	check_has(result.output, "6 differences after 1 load")


func test_a_difference_can_be_ignored() -> void:
	var result := _check(FIXTURES + "unsaved_score.tscn --IGNORE  Hero,, score:coins " + BRIEF)
	check_eq(result.exit_code, 0, result.output)


func test_each_kind_of_loss_gets_its_fix() -> void:
	var result := _check(FIXTURES + "trap.tscn " + BRIEF)
	var fixes := {}
	for index in range(0, result.findings.size() - 1, 2):
		fixes[result.findings[index].get_slice(": script error", 0)] = result.findings[index + 1]
	var expected := {
		"Level/Chest: coins is 0, not 7": Fixes.OUT_OF_SCOPE,
		'Level/Sign: text is "", not "[b]Mind\\nthe trap"': Fixes.NO_ACTOR,
		"Level/Wall: the node is extra": Fixes.FREED,
		"Level/Node2D#1: the node is missing": Fixes.SPAWNED,
		"Level/Trap: has_sprung is false, not true": Fixes.WENT_ASTRAY,
		"res://%strap.gd:28" % FIXTURES: Fixes.SCRIPT_ERROR,
	}
	check_eq(fixes, expected, result.output)
	check_has(result.output, "lambda, ")


func test_a_game_that_quits_or_stays_paused_does_not_pass() -> void:
	var result := _check(FIXTURES + "quits.tscn " + BRIEF)
	check_eq(result.exit_code, 1)
	check_has(result.output, "The game quit or crashed")
	check_has(result.output, "Goodbye.")
	result = _check(FIXTURES + "pauses.tscn " + BRIEF)
	check_eq(result.exit_code, 1)
	check_has(result.output, "paused in each round")


func test_a_wrong_option_is_a_misuse() -> void:
	var result := _check(FIXTURES + "sound.tscn --laps=2")
	check_eq(result.exit_code, 2)
	check_has(result.output, '"laps" is not an option')


func test_the_players_own_files_are_left_alone() -> void:
	var project := ProjectSettings.globalize_path("user://checked game/")
	_copy("res://addons/wsrf/", project + "addons/wsrf/")
	_write(project + ".godot/extension_list.cfg", "res://addons/wsrf/wsrf.gdextension\n")
	_write(project + "project.godot", PROJECT)
	_write(project + "autosaver.gd", AUTOSAVER)
	_write(project + "main.tscn", '[gd_scene format=3]\n[node name="Main" type="Node"]\n')
	var slot := OS.get_user_data_dir().get_base_dir().path_join("Checked game/slot.save")
	_write(slot, "the player's")

	var result := _check(BRIEF, project)
	check_eq(result.findings, ["Autosaver: coins is 0, not 7", Fixes.NO_ACTOR], result.output)
	check_eq(FileAccess.get_file_as_string(slot), "the player's")
	check_eq(FileAccess.get_file_as_string(project + "project.godot"), PROJECT)
	OS.execute(OS.get_executable_path(), ["--headless", "--path", project, "--quit"], [])
	check_eq(FileAccess.get_file_as_string(slot), "overwritten", "the game itself writes that file")


## `findings` has each line of a difference or a fix.
func _check(line: String, project := ProjectSettings.globalize_path("res://")) -> Dictionary:
	var before := ["--headless", "--no-header", "--path", project, "-s", "addons/wsrf/cli.gd", "--"]
	var printed := []
	var arguments := before + ["check"] + Array(line.split(" ", false))
	var exit_code := OS.execute(OS.get_executable_path(), arguments, printed, true)
	var output: String = printed[0].replace("\r", "")
	var other := RegEx.create_from_string("^(WSRF: |Round |Note: |Initialize godot-rust)")
	var findings := []
	for printed_line in output.split("\n", false):
		if not other.search(printed_line):
			findings.append(printed_line.trim_prefix("    Likely fix: "))
	return {"exit_code": exit_code, "output": output, "findings": findings}


func _write(path: String, text: String) -> void:
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	FileAccess.open(path, FileAccess.WRITE).store_string(text)


func _copy(from: String, to: String) -> void:
	DirAccess.make_dir_recursive_absolute(to)
	for file in DirAccess.get_files_at(from):
		if ".template." not in file:
			DirAccess.copy_absolute(from + file, to + file)
	for inner in DirAccess.get_directories_at(from):
		_copy(from + inner + "/", to + inner + "/")
