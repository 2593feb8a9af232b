extends Logger
## Collects the engine's errors and warnings, so that a test answers for those it caused.

var _mutex := Mutex.new()
var _entries: Array[Dictionary] = []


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
	var entry := {
		"kind": "warning" if error_type == ERROR_TYPE_WARNING else "error",
		"text": ("%s %s" % [rationale, code]).strip_edges(),
		"place": "%s:%d" % [file, line],
	}
	_mutex.lock()
	_entries.append(entry)
	_mutex.unlock()


## Empties the log, and lists where it departed from `expected` (entries of `kind` and `part`).
func settle(expected: Array[Dictionary]) -> PackedStringArray:
	_mutex.lock()
	var entries := _entries
	_entries = []
	_mutex.unlock()

	var problems := PackedStringArray()
	for entry in entries:
		if not expected.any(func(wish: Dictionary) -> bool: return _matches(entry, wish)):
			problems.append("unexpected {kind}: {text} ({place})".format(entry))
	for wish in expected:
		if wish.get("is_optional", false):
			continue
		if not entries.any(func(entry: Dictionary) -> bool: return _matches(entry, wish)):
			problems.append('the log got no {kind} with "{part}"'.format(wish))
	return problems


static func _matches(entry: Dictionary, wish: Dictionary) -> bool:
	return entry.kind == wish.kind and (wish.part.is_empty() or entry.text.containsn(wish.part))
