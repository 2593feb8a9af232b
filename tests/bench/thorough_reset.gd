extends RefCounted
## Typed GDScript that compares all that WSRF does: each stored property, and how a node processes.
##
## Nobody would write that by hand, so its code is generated for each class.

const LEFT_OUT: Array[String] = ["script", "editor_*", "debug_*", "metadata/*", "*/*", "seed"]
const SWITCHES := {
	"is_processing": "set_process",
	"is_physics_processing": "set_physics_process",
	"is_processing_input": "set_process_input",
	"is_processing_shortcut_input": "set_process_shortcut_input",
	"is_processing_unhandled_input": "set_process_unhandled_input",
	"is_processing_unhandled_key_input": "set_process_unhandled_key_input",
}
## A body is put to sleep last, since the other writes wake it.
const LAST := "sleeping"

static var _scripts := {}

var _saved: Array[RefCounted] = []


func _init(actors: Array[Node]) -> void:
	for actor in actors:
		for node: Node in [actor] + actor.get_children():
			if node.get_class() not in _scripts:
				_scripts[node.get_class()] = _generate(node)
			_saved.append(_scripts[node.get_class()].new(node))


func restore() -> void:
	for saved in _saved:
		saved.restore()


static func _generate(node: Node) -> GDScript:
	var fields := ["var node: %s" % node.get_class()]
	var reads := ["func _init(of: %s) -> void:" % node.get_class(), "\tnode = of"]
	var writes := ["func restore() -> void:"]
	for property in _properties(node):
		var type := type_string(property.type)
		var words := {"name": property.name, "type": "Variant" if type == "Nil" else type}
		fields.append("var _{name}: {type}".format(words))
		reads.append("\t_{name} = node.{name}".format(words))
		writes.append("\tif node.{name} != _{name}: node.{name} = _{name}".format(words))
	for getter: String in SWITCHES:
		var words := {"get": getter, "set": SWITCHES[getter]}
		fields.append("var _{get}: bool".format(words))
		reads.append("\t_{get} = node.{get}()".format(words))
		writes.append("\tif node.{get}() != _{get}: node.{set}(_{get})".format(words))
	var script := GDScript.new()
	script.source_code = "\n".join(fields + reads + writes)
	script.reload()
	return script


static func _properties(node: Node) -> Array:
	var is_compared := func(property: Dictionary) -> bool:
		return property.usage & PROPERTY_USAGE_STORAGE and not LEFT_OUT.any(property.name.match)
	var all := node.get_property_list().filter(is_compared)
	return (
		all.filter(func(it): return it.name != LAST) + all.filter(func(it): return it.name == LAST)
	)
