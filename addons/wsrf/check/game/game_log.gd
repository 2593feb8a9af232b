extends Logger
## Collects the game's script errors, and WSRF's warnings and errors. Any thread may log.

const PREFIX := "WSRF: "

var _mutex := Mutex.new()
var _script_errors := {}
var _warnings := {}


func _log_error(
	_function: String,
	file: String,
	line: int,
	code: String,
	rationale: String,
	_editor_notify: bool,
	error_type: int,
	_script_backtraces: Array[ScriptBacktrace]
) -> void:
	var text := rationale if rationale else code
	if text.begins_with(PREFIX):
		add_warnings([text])
	elif error_type == ERROR_TYPE_SCRIPT:
		_mutex.lock()
		_script_errors["%s:%d" % [file, line]] = text
		_mutex.unlock()


func add_warnings(texts: PackedStringArray) -> void:
	_mutex.lock()
	for text in texts:
		_warnings[text.trim_prefix(PREFIX)] = true
	_mutex.unlock()


func warnings() -> Array:
	_mutex.lock()
	var texts := _warnings.keys()
	_mutex.unlock()
	return texts


## The last message of each `file:line`.
func script_errors() -> Dictionary:
	_mutex.lock()
	var copy := _script_errors.duplicate()
	_mutex.unlock()
	return copy


func forget_script_errors() -> void:
	_mutex.lock()
	_script_errors.clear()
	_mutex.unlock()
