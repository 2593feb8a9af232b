extends WsrfTest
## The options of Check Saving, as people type them.

const Options := preload("res://addons/wsrf/check/options.gd")

const EDITOR_BINARY_ONLY := true
const SCENE := "res://suites/check/fixtures/sound.tscn"
const NO_EVENTS := {"deadzone": 0.2, "events": []}
const SETTINGS := {
	"input/jump": NO_EVENTS,
	"input/reload": NO_EVENTS,
	"input/quick_load": NO_EVENTS,
	"input/TogglePause": NO_EVENTS,
}


func test_empty_texts_mean_the_defaults() -> void:
	var options := Options.new({"scene": " ", "press": " , ", "seconds": "", "rounds": " "})
	check_eq([options.error, options.scene], ["", "res://runner/runner.tscn"])
	check_eq([options.seconds, options.rounds], [8.0, 3])
	check_eq(options.actions, ["jump", "reload"] + Options.ARROWS)


func test_a_scene_may_be_named_in_any_way() -> void:
	var relative := SCENE.trim_prefix("res://")
	for text in [" %s " % SCENE, relative, "./" + relative, ProjectSettings.globalize_path(SCENE)]:
		check_eq(Options.new({"scene": text}).scene, SCENE, text)


func test_actions_match_in_any_case_and_with_wildcards() -> void:
	var options := Options.new({"press": " JUMP,, *pause ,jump"})
	check_eq([options.error, options.actions], ["", ["jump", "TogglePause"]])


func test_bad_input_is_named() -> void:
	var mistakes := [
		["scene", "nowhere.tscn"],
		["scene", "uid://nowhere"],
		["scene", "suites/check/fixtures/hero.gd"],
		["press", "fly"],
		["seconds", "0"],
		["seconds", "long"],
		["rounds", "1.5"],
		["rounds", "-1"],
	]
	for mistake: Array in mistakes:
		check_has(Options.new({mistake[0]: mistake[1]}).error, '"%s"' % mistake[1])
