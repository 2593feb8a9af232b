extends WsrfTest

## A release export has no monitors.
const EDITOR_BINARY_ONLY := true


func test_records_are_counted_by_presence() -> void:
	var level := make_level()
	var doomed := make_actor(level, "Doomed")
	make_actor(level, "Survivor")
	var away := make_level()
	make_actor(away, "Sleeper")
	await enter(level)
	await enter(away)
	away.queue_free()
	doomed.queue_free()
	await frames(2)
	check_eq(_counts(), [3, 1, 1, 1, 0])
	rest()
	check_eq(_counts(), [3, 2, 0, 1, 1])


func test_the_last_resets_time_is_shown() -> void:
	var level := make_level()
	make_actor(level, "Crate")
	await enter(level)
	var report := rest()
	check(report.duration_ms > 0.0)
	check_near(Performance.get_custom_monitor("WSRF/Last Reset") * 1000.0, report.duration_ms, 1e-6)


func _counts() -> Array:
	var names := ["Records", "Loaded", "Destroyed", "Streamed Out", "Pending Restore"]
	return names.map(func(name: String): return Performance.get_custom_monitor("WSRF/" + name))
