extends RefCounted
## Tells which nodes a save is meant to hold, and what the project leaves out on purpose.

const Names := preload("names.gd")

const IGNORED_GROUP := &"wsrf_ignore"
## The facts of a portrait that are captured under another name.
const PARTS: Dictionary[String, Array] = {"transform": ["position", "rotation"]}

var _world: WsrfSubsystem
var _tracks_everything: bool = ProjectSettings.get_setting("wsrf/tracking/everything", false)
var _ignored_autoloads: Array[String] = []
## The names of each node's excluded properties. An empty name excludes the node itself.
var _excluded: Dictionary[int, Array] = {}


func _init(world: WsrfSubsystem) -> void:
	_world = world
	for name: String in ProjectSettings.get_setting("wsrf/tracking/ignored_autoloads", []):
		_ignored_autoloads.append(name.strip_edges().to_lower())


## Call this for a node before asking about it or about those below it.
func read_exclusions(node: Node) -> void:
	var state := _state_node_of(node)
	if state == null:
		return
	for entry in state.excluded_properties:
		var path := entry.get_slice(":", 0).strip_edges() if ":" in entry else ""
		var component := node.get_node_or_null(path if path else ".")
		if component and entry.strip_edges():
			var name := entry.substr(entry.find(":") + 1).strip_edges()
			var names: Array = _excluded.get_or_add(component.get_instance_id(), [])
			names.append_array(PARTS.get(name, [name]))


func is_left_out(node: Node) -> bool:
	return (
		node.get_class().begins_with("Wsrf")
		or node.is_in_group(IGNORED_GROUP)
		or is_excluded(node, "")
		or (Names.is_autoload(node) and node.name.to_lower() in _ignored_autoloads)
	)


func is_excluded(object: Object, property: String) -> bool:
	return property in _excluded.get(object.get_instance_id(), [])


func is_saved(node: Node) -> bool:
	return _tracks_everything or _actor_of(node) != null


func has_narrow_scope(node: Node) -> bool:
	var actor := _actor_of(node)
	var state := _state_node_of(actor) if actor else null
	return state != null and state.capture_scope != WsrfStateNode.SCOPE_STANDARD


func _actor_of(node: Node) -> Node:
	while node and not _world.get_stable_id(node):
		# A level whose root is an actor does not hold what play adds to it.
		if node.owner == null and node.get_parent() == node.get_tree().current_scene:
			return null
		node = node.get_parent()
	return node


static func _state_node_of(node: Node) -> WsrfStateNode:
	for child in node.get_children(true):
		if child is WsrfStateNode:
			return child
	return null
