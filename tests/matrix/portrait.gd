extends "judge/facts.gd"
## Reads node trees by reflection, and knows nothing of how WSRF captures them.
##
## A portrait maps each node's label to a dictionary of facts. It is plain data, in which objects
## are written as labels, so it compares across instances and across processes.

const STORED := PROPERTY_USAGE_STORAGE | PROPERTY_USAGE_SCRIPT_VARIABLE
## State that no scene file stores. A node is asked for each of these that it has.
const GETTERS: Array[StringName] = [
	&"get_class",
	&"is_processing",
	&"is_physics_processing",
	&"is_processing_input",
	&"is_processing_unhandled_input",
	&"is_playing",
	&"get_time_left",
	&"get_current_animation",
	&"get_current_node",
]
## Assets are large and play does not edit them, so only their class and file are noted.
const ASSETS: Array[String] = [
	"Animation",
	"AnimationLibrary",
	"AnimationNode",
	"AudioStream",
	"Mesh",
	"MeshLibrary",
	"PackedScene",
	"Script",
	"Shader",
	"SpriteFrames",
	"Texture",
	"TileSet",
]
## The engine's own bookkeeping, which no game reads. Cells are stored in the order of their
## making, so they are noted in another way.
const BOOKKEEPING := {
	"AnimationTree": ["current_delta", "current_length", "current_position"],
	"CPUParticles2D": ["seed"],
	"CPUParticles3D": ["seed"],
	"GPUParticles2D": ["seed"],
	"GPUParticles3D": ["seed"],
	"GridMap": ["data"],
	"RigidBody2D": ["sleeping"],
	"RigidBody3D": ["sleeping"],
	"TileMapLayer": ["tile_map_data"],
}

## Listing properties takes longer than reading them, so the lists are kept by class and script.
static var _layouts := {}


## `roots` maps a name of your choice to the root of each tree.
static func of(roots: Dictionary) -> Dictionary:
	return new()._draw(roots)


## The method's name if its object has a script, or else nothing. This goes by the callable's text,
## because a release export logs an error when one of the engine's own is asked for its method.
static func scripted_method(callable: Callable) -> String:
	var text := str(callable)
	return text.get_slice(")::", 1) if ")::" in text else ""


func _draw(roots: Dictionary) -> Dictionary:
	for label: String in roots:
		_label_tree(roots[label], label)
	var portrait := {}
	for node: Node in _labels.keys():
		portrait[_labels[node]] = _facts_of(node)
	return portrait


## The engine names what code adds by a counter, so such nodes go by their kind and their order.
func _label_tree(node: Node, label: String) -> void:
	_label(node, label)
	var counts := {}
	for child in node.get_children():
		if child.get_class().begins_with("Wsrf") or child.is_queued_for_deletion():
			continue
		var part := str(child.name)
		if child.owner == null:
			part = child.scene_file_path.get_file() if child.scene_file_path else child.get_class()
			counts[part] = counts.get(part, 0) + 1
			part += "#%d" % counts[part]
		_label_tree(child, label + "/" + part)


func _facts_of(node: Node) -> Dictionary:
	var facts := {}
	_note_members(facts, node, "", 0)
	facts["children"] = []
	for child in node.get_children():
		if child in _labels:
			facts["children"].append(_labels[child].get_file())
	for group in node.get_groups():
		if not group.begins_with("_"):
			facts["group " + group] = true
	for key in node.get_meta_list():
		if not key.begins_with("_") and not key.begins_with("wsrf_"):
			_note(facts, "metadata/" + key, node.get_meta(key), 0)
	_note_by_class(facts, node)
	if node.get_script():
		_note_connections(facts, node)
	return facts


func _note_by_class(facts: Dictionary, node: Node) -> void:
	# A container lays its children out only while it is shown, so their offsets may be stale.
	if node.get_parent() is Container:
		for side: String in ["left", "top", "right", "bottom"]:
			facts.erase("offset_" + side)
	if node is AnimationPlayer and node.is_playing():
		facts["current_animation_position"] = node.current_animation_position
	_note_cells(facts, node)


## Only connections to a scripted node count, since the engine's own come and go.
func _note_connections(facts: Dictionary, node: Node) -> void:
	for connection in node.get_incoming_connections():
		var source: Signal = connection.signal
		var method := scripted_method(connection.callable)
		if method and source.get_object() is Node:
			var key := "connections of %s to %s" % [_describe(source), method]
			facts[key] = facts.get(key, 0) + 1


func _note_members(facts: Dictionary, object: Object, prefix: String, depth: int) -> void:
	if ASSETS.any(object.is_class):
		return
	var layout := _layout_of(object)
	for property: String in layout.properties:
		var value: Variant = object.get(property)
		# A shader's parameter is null until it is first set, which looks the same as zero.
		if object is ShaderMaterial and not value:
			value = null
		if typeof(value) < TYPE_RID and typeof(value) != TYPE_INT:
			facts[prefix + property] = value
		else:
			_note(facts, prefix + property, value, depth)
	for getter: StringName in layout.getters:
		facts[prefix + getter + "()"] = object.call(getter)


func _note_entries(facts: Dictionary, key: String, collection: Variant, depth: int) -> void:
	var index := 0
	for entry: Variant in collection:
		if collection is Dictionary:
			_note(facts, "%s.keys()[%d]" % [key, index], entry, depth)
			entry = collection.values()[index]
		_note(facts, "%s[%d]" % [key, index], entry, depth)
		index += 1


static func _layout_of(object: Object) -> Dictionary:
	var script: Script = object.get_script()
	var kind := [object.get_class(), script.get_instance_id() if script else 0]
	# These list properties that depend on the instance.
	if object is AnimationTree or object is ShaderMaterial or object is Skeleton3D:
		return _read_layout(object)
	if not _layouts.has(kind):
		_layouts[kind] = _read_layout(object)
	return _layouts[kind]


static func _read_layout(object: Object) -> Dictionary:
	var properties: Array[String] = []
	var left_out: Array = BOOKKEEPING.get(object.get_class(), [])
	var native := ClassDB.class_get_property_list(object.get_class())
	# An instance hides the properties that do not apply to it now, and its class hides none.
	for property in native + object.get_property_list():
		var name: String = property.name
		var is_state: bool = property.usage & STORED or name.begins_with("parameters/")
		var is_override := name.begins_with("theme_override_") and "/" in name
		var is_identity := name.begins_with("metadata/") or name.begins_with("resource_")
		if (is_state or is_override) and not is_identity:
			if name not in properties and name.get_file() not in left_out:
				properties.append(name)
	return {"properties": properties, "getters": GETTERS.filter(_can_ask.bind(object))}


## A script's method of the same name might change something, so only the engine's are called.
static func _can_ask(getter: StringName, object: Object) -> bool:
	return ClassDB.class_has_method(object.get_class(), getter)
