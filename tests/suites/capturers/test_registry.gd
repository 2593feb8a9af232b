extends "fixtures/scenario.gd"
## Who is let in, which components a capturer sees, and in what order capturers run.

const StormLantern := preload("fixtures/storm_lantern.gd")


func test_a_native_class_matches_its_subclasses_on_every_component() -> void:
	play(_native_class)


func test_a_class_name_matches_its_scripts_and_their_heirs() -> void:
	play(_script_class)


func test_built_in_capturers_run_first_then_by_provider_sort_order_and_id() -> void:
	play(_order)


func test_a_provider_is_refused_once_a_baseline_was_taken() -> void:
	play(_late_provider)


func test_a_bad_capturer_is_refused_and_its_providers_others_are_kept() -> void:
	play(_bad_capturers)


func test_a_listed_provider_that_is_none_is_an_error_and_the_others_are_kept() -> void:
	play(_bad_settings)


func test_a_built_in_capturer_can_be_turned_off() -> void:
	play(_disabled_capturer)


func _native_class() -> void:
	var probe := Probe.new("Test.Light", {"supported": "Light3D", "property": "metadata/_shine"})
	check_eq(provide("Test", [probe]), OK)
	var actor := marked(OmniLight3D.new())
	var spot := add(add(actor, "Arm"), "Spot", marked(SpotLight3D.new()))
	place(actor)
	await begin()
	actor.set_meta("_shine", 3.0)
	spot.set_meta("_shine", 3.0)
	rest_cleanly()
	check_eq([actor.get_meta("_shine"), spot.get_meta("_shine")], [0.5, 0.5])
	check_eq(restored("actor"), ["Actor", "Actor"])


func _script_class() -> void:
	provide("Test", [Probe.new("Test.Lantern", {"supported": "CapturerTestLantern"})])
	var lights := [CapturerTestLantern.new(), StormLantern.new(), OmniLight3D.new()]
	for light in lights:
		place(marked(light), "Light%d" % lights.find(light))
	await begin()
	for light in lights:
		light.set_meta("_range", 9.0)
	rest_cleanly()
	check_eq(lights.map(func(light): return light.get_meta("_range")), [5.0, 5.0, 9.0])


func _order() -> void:
	check_eq(WsrfCapturer.FIRST_EXTERNAL_SORT_ORDER, 1000)
	var watcher := func(id: String, sort_order: int):
		return TunedProbe.new(id, {"sort_order": sort_order, "writes": false})
	provide("Zebra", [watcher.call("A", 1000)])
	provide("Ant", [watcher.call("B", 3000), watcher.call("D", 2000), watcher.call("C", 2000)])
	provide("Moth", [watcher.call("E", 1001), Probe.new("F", {"writes": false})])
	var lamp := await stage()
	lamp.set_meta("_range", 9.0)
	rest_cleanly()
	check_eq(restored("id"), ["C", "D", "B", "F", "E", "A"])
	lamp.visible = false
	rest_cleanly()
	check_eq(restored("visible"), [true, true, true, true, true, true])


func _late_provider() -> void:
	var lamp := await stage()
	expect_error("Latecomer")
	check(provide("Latecomer", [Probe.new("Test.Range")]) != OK, "it is refused")
	state_of(at("Actor")).capture_baseline()
	lamp.set_meta("_range", 9.0)
	rest_cleanly()
	check_eq(lamp.get_meta("_range"), 9.0)


func _bad_capturers() -> void:
	provide("First", [Probe.new("Test.Taken", {"writes": false})])
	var refused := [
		Probe.new("Test.Taken", {"version": 2}),
		Probe.new("WSRF.Light"),
		Probe.new("Test.Unversioned", {"version": 0}),
		TunedProbe.new("Test.Pushy", {"sort_order": 999}),
	]
	for capturer in refused:
		expect_error(capturer.id)
	provide("Second", refused + [Probe.new("Test.Good", {"version": 3})])
	var lamp := await stage()
	lamp.set_meta("_range", 9.0)
	rest_cleanly()
	check_eq(restored("version"), [1, 3])
	check_eq(lamp.get_meta("_range"), 5.0)


func _bad_settings() -> void:
	var listed := [
		"res://suites/capturers/fixtures/lantern.gd", "", " res://examples/path_provider.gd "
	]
	ProjectSettings.set_setting("wsrf/capture/providers", PackedStringArray(listed))
	expect_error("lantern.gd")
	var rope := place(Path3D.new())
	rope.curve = Curve3D.new()
	# Only the capturer restores a curve that has a path.
	rope.curve.take_over_path("res://rope_curve.tres")
	await begin()
	rope.curve.add_point(Vector3.ONE)
	rest_cleanly()
	check_eq(rope.curve.point_count, 0)


func _disabled_capturer() -> void:
	ProjectSettings.set_setting("wsrf/capture/disabled_capturers", ["WSRF.Light"])
	var lamp := await stage()
	lamp.light_energy = 9.0
	lamp.position = Vector3.ONE
	rest_cleanly()
	check_eq([lamp.light_energy, lamp.position], [9.0, Vector3.ZERO])
