extends Logger
## Counts the errors and warnings in Godot's log, so that any of them fails a tour.

## How many there have been.
var count := 0


func _log_error(
	_function: String,
	_file: String,
	_line: int,
	_code: String,
	_rationale: String,
	_editor_notify: bool,
	_error_type: int,
	_script_backtraces: Array[ScriptBacktrace]
) -> void:
	count += 1
