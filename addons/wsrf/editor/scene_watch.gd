@tool
extends Node
## Keeps the edited scene's pins and configuration warnings up to date as it is edited.

const Tools := preload("tools.gd")

## A warning may depend on any node, so all are refreshed, but not for each step of a drag.
const REFRESH_DELAY := 0.3

var _pin_is_due := false
var _refresh_timer := Timer.new()


func _init() -> void:
	_refresh_timer.one_shot = true
	_refresh_timer.timeout.connect(_refresh)
	add_child(_refresh_timer)


func follow(plugin: EditorPlugin) -> void:
	plugin.get_tree().node_added.connect(_on_node_came_or_went)
	plugin.get_tree().node_removed.connect(_on_node_came_or_went)
	var changes: Array[Signal] = [
		plugin.get_undo_redo().history_changed,
		plugin.get_undo_redo().version_changed,
		ProjectSettings.settings_changed,
		EditorInterface.get_resource_filesystem().filesystem_changed,
	]
	for change in changes:
		change.connect(refresh_soon)
	plugin.scene_saved.connect(refresh_soon.unbind(1))
	plugin.resource_saved.connect(refresh_soon.unbind(1))
	plugin.scene_changed.connect(_pin.unbind(1))


func refresh_soon() -> void:
	if _refresh_timer.is_inside_tree():
		_refresh_timer.start(REFRESH_DELAY)


func _on_node_came_or_went(node: Node) -> void:
	if _pin_is_due or not is_inside_tree():
		return
	var root := get_tree().edited_scene_root
	if root != null and root.is_ancestor_of(node):
		_pin_is_due = true
		# The editor gives a node its owner after adding it.
		_pin.call_deferred()


func _pin() -> void:
	_pin_is_due = false
	var root := EditorInterface.get_edited_scene_root()
	if root != null:
		Tools.pin(root)


func _refresh() -> void:
	var root := EditorInterface.get_edited_scene_root()
	if root == null:
		return
	for type: String in ["WsrfStateNode", "WsrfLevel"]:
		for node in root.find_children("*", type):
			# The scene dock shows no others.
			if node.owner == root or root.is_editable_instance(node.owner):
				node.update_configuration_warnings()
