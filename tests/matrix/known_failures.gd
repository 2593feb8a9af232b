extends RefCounted
## Reads, checks and writes the list of the cells that are known to fail.

const ErrorLog := preload("play/error_log.gd")

const PATH := "res://matrix/known_failures.txt"
const LEAK := "leak"
const UNSAFE_MARK := "!"
const HEADER := """# The cells that fail. `cargo xtask matrix --rewrite` writes this file.
# Each line has a habit, an operation, and the moments that fail under each preset.
# A cell with "!" has a script error or leaks a node. A release export skips it.
"""
const LINES_SHOWN := 5

## Whether the cell has a script error or a leak, by the id of each listed cell.
var cells := {}


func _init(text: String) -> void:
	for line in text.split("\n", false):
		var words := line.strip_edges().split(" ", false)
		if line.begins_with("#"):
			continue
		for group in words.slice(2):
			for moment in group.get_slice("=", 1).split(","):
				var parts := [words[0], words[1], group.get_slice("=", 0), moment]
				var id := "/".join(parts).trim_suffix(UNSAFE_MARK)
				cells[id] = moment.ends_with(UNSAFE_MARK)


## Takes the results of the cells that were played. `problems` has a list for each id.
func update(problems: Dictionary) -> void:
	for id: String in problems:
		cells.erase(id)
		if not problems[id].is_empty():
			cells[id] = _is_unsafe(problems[id])


## One entry for each played cell whose result is not the listed one.
func surprises(problems: Dictionary) -> Array[String]:
	var found: Array[String] = []
	for id: String in problems:
		var lines := "\n".join(problems[id].slice(0, LINES_SHOWN)).indent("    ")
		if problems[id].is_empty():
			if id in cells:
				found.append("%s is listed, but passes" % id)
		elif id not in cells:
			found.append("%s fails, and is not listed:\n%s" % [id, lines])
		elif cells[id] != _is_unsafe(problems[id]):
			found.append("%s has gained or lost a script error or a leak:\n%s" % [id, lines])
	return found


func to_text() -> String:
	var ids := cells.keys()
	ids.sort()
	var lines := {}
	for id: String in ids:
		var parts := id.split("/")
		var presets: Dictionary = lines.get_or_add("%s %s" % [parts[0], parts[1]], {})
		presets.get_or_add(parts[2], []).append(parts[3] + (UNSAFE_MARK if cells[id] else ""))
	var text := HEADER
	for start: String in lines:
		text += start
		for preset: String in lines[start]:
			text += " %s=%s" % [preset, ",".join(lines[start][preset])]
		text += "\n"
	return text


static func _is_unsafe(lines: Array) -> bool:
	return lines.any(
		func(line: String) -> bool: return [ErrorLog.SCRIPT_ERROR, LEAK].any(line.begins_with)
	)
