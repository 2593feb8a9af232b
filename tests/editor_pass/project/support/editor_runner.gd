@tool
extends "res://runner/runner.gd"
## Runs every suite in `res://suites` inside the editor, with the test project's runner.

const SUITES := "res://suites/"


func _ready() -> void:
	_read_arguments()
	await get_tree().create_timer(0.5).timeout
	OS.add_logger(_log)
	print("suite ", SUITES)
	for file in ResourceLoader.list_directory(SUITES):
		var script := _load_tests(SUITES + file)
		if script == null:
			_tally(file, _log.settle([]) + PackedStringArray(["it does not load"]))
			continue
		for test_name in _test_names(script):
			var label := "%s:%s" % [file, test_name]
			if _options.get("filter", "test_") in label:
				_tally(label, await _run_test(script, test_name))
	print("%d passed, %d failed" % [_passed, _failed])
	get_tree().quit(1 if _failed > 0 else 0)


func _clean_up(test: WsrfTest, _residents: Array[Node]) -> void:
	await test.call("tidy")
