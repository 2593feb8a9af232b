extends "../judge/facts.gd"
## Reads what a player could notice of the whole game: each script variable, and a few properties.

const Coverage := preload("coverage.gd")
const Names := preload("names.gd")

## The label of the facts that belong to no node.
const TREE := "(the game)"
## A node is asked for each of these that its class has.
const NOTICED: Array[String] = [
	"disabled",
	"modulate",
	"monitoring",
	"position",
	"process_mode",
	"rotation",
	"text",
	"texture",
	"time_left",
	"value",
	"visible",
]

## What a finding needs to know of each label that has been drawn.
var abouts := {}

var _tree: SceneTree
var _coverage: Coverage
var _names := Names.new()
var _nodes: Array[Node] = []
## Listing properties takes longer than reading them, so the lists are kept by class and script.
var _layouts := {}


func _init(tree: SceneTree, world: WsrfSubsystem) -> void:
	_tree = tree
	_coverage = Coverage.new(world)
	abouts[TREE] = {"node": TREE, "holder": TREE, "kind": TREE, "file": "", "is_tree": true}


## The facts of each node, by its label.
func draw() -> Dictionary:
	_labels.clear()
	_labels_by_id.clear()
	_nodes.clear()
	_label_children(_tree.root, "")
	var portrait := {TREE: {"paused": _tree.paused, "time_scale": Engine.time_scale}}
	for node in _nodes:
		var facts := {}
		_note_members(facts, node, "", 0)
		_note_cells(facts, node)
		if node.get_script():
			facts["is_processing()"] = node.is_processing()
			facts["is_physics_processing()"] = node.is_physics_processing()
		if node.is_class("Camera2D") or node.is_class("Camera3D"):
			facts["current"] = node.is_current()
		portrait[_labels[node]] = facts
	return portrait


func _label_children(parent: Node, prefix: String) -> void:
	_coverage.read_exclusions(parent)
	var children: Array[Node] = []
	for child in parent.get_children():
		if not child.is_queued_for_deletion() and not _coverage.is_left_out(child):
			children.append(child)
	var named := _names.of(parent, children)
	for name in named:
		var label := prefix + name
		_label(named[name], label)
		_nodes.append(named[name])
		if label not in abouts:
			abouts[label] = _about(named[name], label)
		_label_children(named[name], label + "/")


func _about(node: Node, label: String) -> Dictionary:
	# The nearest scene file is the one to edit.
	var root := node
	while root and not root.scene_file_path:
		root = root.get_parent()
	var placed := node
	while root and placed != root and placed.owner == null:
		placed = placed.get_parent()
	var inside: String = label.trim_prefix(_labels[root]) if root else label
	var file := root.scene_file_path if root else ""
	var is_in_instance := root != null and root != _tree.current_scene
	return {
		"node": label,
		# The instance that the node is in, or else its branch of the level.
		"holder": _labels[root] if is_in_instance else "/".join(label.split("/").slice(0, 2)),
		"kind": file + RegEx.create_from_string(r"#\d+").sub(inside, "", true),
		"file": file,
		"path": str(root.get_path_to(placed)) if root else "",
		"is_tree": false,
		"is_saved": _coverage.is_saved(node),
		"has_narrow_scope": _coverage.has_narrow_scope(node),
	}


func _note_members(facts: Dictionary, object: Object, prefix: String, depth: int) -> void:
	for property in _layout_of(object):
		if not _coverage.is_excluded(object, property):
			_note(facts, prefix + property, object.get(property), depth)


func _note_entries(facts: Dictionary, key: String, collection: Variant, depth: int) -> void:
	var index := 0
	for entry: Variant in collection:
		if collection is Array:
			_note(facts, "%s[%d]" % [key, index], entry, depth)
		else:
			var is_plain := typeof(entry) < TYPE_RID
			var name := str(entry) if is_plain else "key %d" % index
			_note(facts, "%s[%s]" % [key, name], collection.get(entry), depth)
		index += 1


func _layout_of(object: Object) -> Array[String]:
	var kind := [object.get_class(), object.get_script()]
	if kind not in _layouts:
		var names: Array[String] = []
		for property in object.get_property_list():
			if property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE:
				names.append(property.name)
			elif object is Node and property.name in NOTICED:
				names.append(property.name)
		_layouts[kind] = names
	return _layouts[kind]
