@tool
extends RefCounted
## Compares the games that went on after a save with those that loaded it, and keeps what matters.
##
## A value counts if it is wrong right after the load and still wrong a little later. One that only
## goes wrong later counts if it is well off, and if other random numbers do not change it.

const Comparison := preload("judge/comparison.gd")
const Fixes := preload("fixes.gd")

## How far a value may drift unnoticed: in pixels, in metres, and otherwise.
const DRIFT: Dictionary[Variant.Type, float] = {
	TYPE_VECTOR2: 16.0, TYPE_VECTOR3: 0.5, TYPE_FLOAT: 0.1, TYPE_COLOR: 0.1
}
const LONGEST_VALUE := 60
## One unsaved state machine has dozens of differences, and one fix.
const LINES_PER_HOLDER := 4

var _ignored: Array[String]
## One finding for each kind, which is a value of a node of a scene file, in any instance of it.
var _by_kind: Dictionary[String, Dictionary] = {}
var _kinds_of_chance: Dictionary[String, bool] = {}
var _first_word := RegEx.create_from_string(r"^[^.\[ ]*")


func _init(ignored: Array[String]) -> void:
	_ignored = ignored


func count() -> int:
	return _kept().size()


## Each finding has a `node`, a `text` and a `fix`, and the `file` and `path` at which the editor
## has that node. Those with one fix are together, and causes come before what may follow from them.
func list() -> Array[Dictionary]:
	var kept := _kept()
	kept.sort_custom(func(a: Dictionary, b: Dictionary) -> bool: return _rank(a) < _rank(b))
	var groups := {}
	for finding in kept:
		groups.get_or_add([finding.fix, finding.holder], []).append(finding)
	var listed: Array[Dictionary] = []
	for group: Array in groups.values():
		if group.size() > LINES_PER_HOLDER:
			var text := "%d more differences in it" % (group.size() - LINES_PER_HOLDER + 1)
			var rest: Dictionary = group[0].merged({"node": group[0].holder, "text": text}, true)
			group = group.slice(0, LINES_PER_HOLDER - 1) + [rest]
		listed.append_array(group)
	return listed


func compare(saved: Dictionary, loaded: Dictionary) -> void:
	for found in _lasting(saved, loaded):
		var fix := Fixes.of(found)
		_add(found.kind, found.about.merged({"is_late": found.is_late}), _text_of(found), fix)
	for place: String in loaded.errors:
		if place not in saved.errors and not _is_ignored(place, ""):
			var about := {"node": place, "file": place.rsplit(":", true, 1)[0], "path": "."}
			about.merge({"holder": place, "is_late": false})
			_add(place, about, "script error: " + loaded.errors[place], Fixes.SCRIPT_ERROR)


func may_be_chance(saved: Dictionary, loaded: Dictionary) -> bool:
	return _lasting(saved, loaded).any(
		func(found: Dictionary) -> bool: return found.is_late and found.kind not in _kinds_of_chance
	)


## Takes two loads of one save that went on with different random numbers.
func learn_chance(loaded: Dictionary, again: Dictionary) -> void:
	var abouts: Dictionary = loaded.abouts.merged(again.abouts)
	for found: Dictionary in _differences(_middle(again), [_middle(loaded)], abouts).values():
		_kinds_of_chance[found.kind] = true


func _kept() -> Array[Dictionary]:
	var kept: Array[Dictionary] = []
	for kind in _by_kind:
		var finding := _by_kind[kind].duplicate()
		if finding.nodes.size() > 1:
			finding.text += " (and %d more like it)" % (finding.nodes.size() - 1)
		if not finding.is_late or kind not in _kinds_of_chance:
			kept.append(finding)
	return kept


func _lasting(saved: Dictionary, loaded: Dictionary) -> Array[Dictionary]:
	var abouts: Dictionary = saved.abouts.merged(loaded.abouts)
	var at_once := _differences(loaded.now, [saved.now], abouts)
	var well_off := _differences(_middle(loaded), saved.later, abouts, DRIFT)
	var lasting: Array[Dictionary] = []
	for key in _differences(_middle(loaded), saved.later, abouts):
		if key in at_once:
			lasting.append(at_once[key].merged({"is_late": false}))
		elif key in well_off:
			lasting.append(well_off[key].merged({"is_late": true}))
	return lasting


## The first difference in each variable of each node. A missing or extra branch counts once.
func _differences(
	portrait: Dictionary,
	samples: Array,
	abouts: Dictionary,
	tolerances: Dictionary[Variant.Type, float] = {}
) -> Dictionary[String, Dictionary]:
	var comparison := Comparison.new()
	comparison.tolerances = tolerances
	var differences: Dictionary[String, Dictionary] = {}
	var branch := "//"
	# A node comes right before those below it.
	for found in comparison.find(portrait, samples):
		var label: String = found.label
		if not found.fact:
			if label.begins_with(branch):
				continue
			branch = label + "/"
		var variable := _first_word.search(found.fact).get_string()
		var key := "%s:%s" % [label, variable]
		if key not in differences and not _is_ignored(label, variable):
			found.about = abouts[label]
			found.kind = "%s:%s" % [found.about.kind, variable]
			differences[key] = found
	return differences


func _add(kind: String, about: Dictionary, text: String, fix: String) -> void:
	# What was wrong at once says more about the cause.
	if kind not in _by_kind or (_by_kind[kind].is_late and not about.is_late):
		_by_kind[kind] = about.merged({"text": text, "fix": fix, "nodes": {}})
	_by_kind[kind].nodes[about.node] = true


## A pattern names a node by the end of its path, and covers the nodes below it.
func _is_ignored(label: String, variable: String) -> bool:
	for pattern in _ignored:
		var path := "/" + label.trim_prefix("res://")
		var wanted := "*/" + pattern.trim_prefix("res://").trim_suffix(":")
		if (path + "/").matchn(wanted + "/*") or ("%s:%s" % [path, variable]).matchn(wanted):
			return true
	return false


static func _rank(it: Dictionary) -> Array:
	return [int(it.is_late), it.fix, it.holder, it.node.count("/"), it.node, it.text]


static func _middle(notes: Dictionary) -> Dictionary:
	return notes.later[notes.later.size() >> 1]


static func _text_of(found: Dictionary) -> String:
	if not found.fact:
		return "the node is " + found.got
	return "%s is %s, not %s" % [found.fact, _shown(found.got), _shown(found.due)]


static func _shown(value: Variant) -> String:
	if value is float:
		return String.num(value, 3)
	if value is Vector2 or value is Vector3:
		var axes := range(Comparison.AXES[typeof(value)])
		return (
			"(%s)" % ", ".join(axes.map(func(at: int) -> String: return String.num(value[at], 2)))
		)
	var text := "nothing" if value == null else str(value).replace("\n", "\\n")
	if text.length() > LONGEST_VALUE:
		text = "%s...%s" % [text.left(LONGEST_VALUE >> 1), text.right(LONGEST_VALUE >> 1)]
	return '"%s"' % text if value is String or value is StringName else text
