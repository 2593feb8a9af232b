@abstract
extends RefCounted
## Writes values down as facts, which compare across instances and across processes.
##
## A fact is plain data under a key such as `bag.coins`. Arrays, dictionaries and objects are taken
## apart into a fact for each value, and a node is written as its label.

## A finished tween or timer is as good as none, and a running one shows in what it does.
const WAITS: Array[String] = ["Tween", "SceneTreeTimer"]
const DEEPEST_NESTING := 16

var _labels := {}
var _labels_by_id := {}

## Notes the members of an object that matter, each under its name after `prefix`.
@abstract func _note_members(facts: Dictionary, object: Object, prefix: String, depth: int) -> void

## Notes each entry of an array or a dictionary.
@abstract func _note_entries(facts: Dictionary, key: String, entries: Variant, depth: int) -> void


func _label(node: Node, label: String) -> void:
	_labels[node] = label
	_labels_by_id[node.get_instance_id()] = label


func _note(facts: Dictionary, key: String, value: Variant, depth: int) -> void:
	match typeof(value):
		TYPE_INT:
			facts[key] = "the id of " + _labels_by_id[value] if value in _labels_by_id else value
		TYPE_OBJECT:
			_note_object(facts, key, value, depth)
		TYPE_RID, TYPE_CALLABLE, TYPE_SIGNAL:
			facts[key] = _describe(value)
		TYPE_ARRAY, TYPE_DICTIONARY:
			facts[key] = "%s of %d" % [type_string(typeof(value)), value.size()]
			if depth < DEEPEST_NESTING:
				_note_entries(facts, key, value, depth + 1)
		_:
			facts[key] = value.duplicate() if typeof(value) > TYPE_ARRAY else value


func _note_object(facts: Dictionary, key: String, object: Variant, depth: int) -> void:
	if not is_instance_valid(object) or object.get_class() in WAITS:
		facts[key] = null
		return
	facts[key] = _describe(object)
	if object is Node or _labels.has(object):
		return
	# An object that is met again is written as its first place, which also ends a cycle.
	if object.get_script():
		_labels[object] = "the object in " + key
	if depth < DEEPEST_NESTING:
		_note_members(facts, object, key + ".", depth + 1)


func _describe(value: Variant) -> String:
	if value is Signal:
		return "%s.%s" % [_describe(value.get_object()), value.get_name()]
	if value is Callable and value.is_valid():
		var target: Object = value.get_object()
		var is_method := target != null and target.has_method(value.get_method())
		return "%s.%s" % [_describe(target), value.get_method()] if is_method else "a lambda"
	if not is_instance_valid(value):
		return "an RID" if value is RID and value.is_valid() else "nothing"
	if value is Resource and not value.is_built_in():
		return value.resource_path
	return _labels.get(value, "a %s" % value.get_class())


## Cells are stored in the order of their making, so the stored property cannot be compared.
func _note_cells(facts: Dictionary, node: Node) -> void:
	if node is TileMapLayer:
		for cell: Vector2i in node.get_used_cells():
			var tile := [node.get_cell_source_id(cell), node.get_cell_atlas_coords(cell)]
			facts["cell %s" % cell] = tile + [node.get_cell_alternative_tile(cell)]
	elif node.is_class("GridMap"):
		for cell: Vector3i in node.get_used_cells():
			facts["cell %s" % cell] = [
				node.get_cell_item(cell), node.get_cell_item_orientation(cell)
			]
	elif node.is_class("TileMap"):
		for layer: int in node.get_layers_count():
			for cell: Vector2i in node.get_used_cells(layer):
				facts["cell %s of layer %d" % [cell, layer]] = [
					node.get_cell_source_id(layer, cell), node.get_cell_atlas_coords(layer, cell)
				]
