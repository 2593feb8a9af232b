extends "fixtures/scenario.gd"
## Payloads across builds of a game whose capturers come, go and change version.

const SAVE := "user://capturer_payloads.save"


func test_a_payload_reaches_its_capturer_in_another_run() -> void:
	play(_save.bind("present"))
	play(_load.bind("present"))


func test_a_payload_outlasts_a_build_without_its_capturer() -> void:
	_check_payload_outlasts("absent")


func test_a_payload_outlasts_a_capturer_that_declines_its_version() -> void:
	_check_payload_outlasts("newer")


func test_a_payload_outlasts_a_capturer_that_fails_on_it() -> void:
	_check_payload_outlasts("failing")


func test_a_capturer_that_accepts_an_older_version_is_told_which() -> void:
	play(_save.bind("present"))
	play(_load.bind("tolerant"))


func test_a_payload_outlasts_a_built_in_capturer_being_turned_off() -> void:
	play(_save.bind("present"))
	play(_pass_on_without_lights)
	play(_load.bind("present"))


func test_a_component_with_no_payload_is_left_as_its_scene_made_it() -> void:
	play(_save.bind("absent"))
	play(_load_without_payload)


func test_a_restore_that_fails_in_a_reset_costs_only_its_payload() -> void:
	play(_reset_with_failing_capturer)


func test_a_payload_that_is_not_plain_data_costs_only_itself() -> void:
	play(_capture_a_node)


func _check_payload_outlasts(build: String) -> void:
	play(_save.bind("present"))
	play(_pass_on.bind(build))
	play(_load.bind("present"))


## Every build has a second capturer, which must never suffer.
func _start(build: String, preset := "shortcut") -> OmniLight3D:
	var builds := {
		"absent": [],
		"present": [Probe.new("Test.Range")],
		"newer": [Probe.new("Test.Range", {"version": 2})],
		"tolerant": [TunedProbe.new("Test.Range", {"version": 2})],
		"failing": [Probe.new("Test.Range", {"complaint": "the wick is wet"})],
		"impure": [Probe.new("Test.Range", {"property": "owner"})],
	}
	var other := Probe.new("Test.Shine", {"property": "metadata/_shine", "version": 1})
	provide("Test", builds[build] + [other])
	return await stage(preset)


func _change(lamp: OmniLight3D) -> void:
	lamp.set_meta("_range", 9.0)
	lamp.set_meta("_shine", 2.0)
	lamp.light_energy = 3.0


func _values(lamp: OmniLight3D) -> Array:
	return [lamp.get_meta("_range"), lamp.get_meta("_shine"), lamp.light_energy]


func _save(build: String) -> void:
	_change(await _start(build))
	check_eq(WorldStateSubsystem.save_to_file(SAVE), OK)


func _load(build: String) -> void:
	var lamp := await _start(build)
	check_eq(_import().warnings, [])
	check_eq(_values(lamp), [9.0, 2.0, 3.0])
	check_eq(restored("version"), [1, 1])


func _load_without_payload() -> void:
	var lamp := await _start("present")
	check_eq(_import().warnings, [])
	check_eq(_values(lamp), [5.0, 2.0, 3.0])


func _pass_on(build: String) -> void:
	var lamp := await _start(build)
	_check_warned(_import(), "Test.Range")
	check_eq(_values(lamp), [5.0, 2.0, 3.0])
	check_eq(WorldStateSubsystem.save_to_file(SAVE), OK)


func _pass_on_without_lights() -> void:
	ProjectSettings.set_setting("wsrf/capture/disabled_capturers", ["WSRF.Light"])
	var lamp := await _start("present")
	_check_warned(_import(), "WSRF.Light")
	check_eq(_values(lamp), [9.0, 2.0, 1.0])
	check_eq(WorldStateSubsystem.save_to_file(SAVE), OK)


func _reset_with_failing_capturer() -> void:
	var lamp := await _start("failing", "")
	_change(lamp)
	var report := rest()
	check(report.was_successful())
	_check_warned(report, "Test.Range")
	check_has(report.warnings, "the wick is wet")
	check_eq(_values(lamp), [9.0, 0.5, 1.0])


func _capture_a_node() -> void:
	expect_error("Test.Range")
	var lamp := await _start("impure", "")
	_change(lamp)
	rest()
	check_eq(_values(lamp), [9.0, 0.5, 1.0])


func _import() -> WsrfResetReport:
	var report: WsrfResetReport = WorldStateSubsystem.load_from_file(SAVE)
	check(report.was_successful(), str(report))
	return report


func _check_warned(report: WsrfResetReport, capturer: String) -> void:
	check_has(report.warnings, capturer)
	check_has(report.warnings, "Lamp")
