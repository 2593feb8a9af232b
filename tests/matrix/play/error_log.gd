extends Logger
## Collects the errors and warnings that the engine logs. Warnings are no failure of a cell.

## A release export of Godot logs this without WSRF too.
const ENGINE_BUG := "disconnect a nonexistent connection"
const SCRIPT_ERROR := "script error: "

var _mutex := Mutex.new()
var _errors: Array[String] = []
var _warnings: Array[String] = []


func _log_error(
	_function: String,
	_file: String,
	_line: int,
	code: String,
	rationale: String,
	_editor_notify: bool,
	error_type: int,
	_script_backtraces: Array[ScriptBacktrace]
) -> void:
	var text := rationale if rationale else code
	if error_type == ERROR_TYPE_WARNING:
		_mutex.lock()
		_warnings.append(text)
		_mutex.unlock()
	elif ENGINE_BUG not in text:
		add((SCRIPT_ERROR if error_type == ERROR_TYPE_SCRIPT else "error: ") + text)


func add(error: String) -> void:
	_mutex.lock()
	if error not in _errors:
		_errors.append(error)
	_mutex.unlock()


func so_far() -> Array[String]:
	_mutex.lock()
	var copy := _errors.duplicate()
	_mutex.unlock()
	return copy


## The warnings since the last call.
func take_warnings() -> Array[String]:
	_mutex.lock()
	var taken := _warnings
	_warnings = []
	_mutex.unlock()
	return taken


## The different errors since the last call.
func take() -> Array[String]:
	_mutex.lock()
	var taken := _errors
	_errors = []
	_mutex.unlock()
	return taken
