@tool
extends RefCounted
## The changes that WSRF makes to the edited scene, each as one step of its history.

const REGIONS := &"wsrf_regions"


## Null is the default policy. A node that is an actor already only gets the policy.
static func give_preset(nodes: Array, policy: WsrfResetPolicy) -> void:
	var changed := nodes.filter(can_take_policy)
	if changed.is_empty():
		return
	var history := _begin("Give Preset")
	for node: Node in changed:
		var state := state_node_of(node)
		if state == null:
			state = WsrfStateNode.new()
			state.reset_policy = policy
			_add_child(history, node, state)
		else:
			history.add_do_property(state, &"reset_policy", policy)
			history.add_undo_property(state, &"reset_policy", state.reset_policy)
	history.commit_action()


static func mark_as_level(nodes: Array) -> void:
	var changed := nodes.filter(can_become_level)
	if changed.is_empty():
		return
	var history := _begin("Remember as a Level")
	for node: Node in changed:
		_add_child(history, node, WsrfLevel.new())
	history.commit_action()


## Metadata, because a value on a node inside an instance is not saved with the level.
static func assign_regions(nodes: Array, regions: PackedStringArray) -> void:
	var history := _begin("Assign Region")
	for node: Node in nodes:
		# Null removes metadata, but an instance would then get its scene's back on loading.
		var clears := regions.is_empty() and not _is_instance(node)
		_set_meta(history, node, REGIONS, null if clears else regions)
	history.commit_action()


static func set_local_id(node: Node, id: String) -> void:
	var history := _begin("Set Local ID")
	_set_meta(history, node, &"wsrf_id", id)
	history.commit_action()


static func regions_of(node: Node) -> PackedStringArray:
	var value: Variant = node.get_meta(REGIONS, [])
	var is_list := value is Array or value is PackedStringArray
	return PackedStringArray(value if is_list else [str(value)])


static func state_node_of(node: Node) -> WsrfStateNode:
	for child in node.get_children():
		if child is WsrfStateNode:
			return child
	return null


## Not if its state node is inside an instance, where a change would not be saved.
static func can_take_policy(node: Node) -> bool:
	if _is_ours(node):
		return false
	var root := EditorInterface.get_edited_scene_root()
	var state := state_node_of(node)
	return state == null or state.owner == root or root.is_editable_instance(state.owner)


static func can_become_level(node: Node) -> bool:
	var is_marker := func(child: Node) -> bool: return child is WsrfLevel
	return not _is_ours(node) and not node.get_children().any(is_marker)


static func _is_ours(node: Node) -> bool:
	return node is WsrfStateNode or node is WsrfLevel


static func _is_instance(node: Node) -> bool:
	return node.owner != null and not node.scene_file_path.is_empty()


static func _begin(title: String) -> EditorUndoRedoManager:
	var history := EditorInterface.get_editor_undo_redo()
	history.create_action(title, UndoRedo.MERGE_DISABLE, EditorInterface.get_edited_scene_root())
	return history


static func _add_child(history: EditorUndoRedoManager, parent: Node, child: Node) -> void:
	child.name = child.get_class()
	history.add_do_method(parent, &"add_child", child, true)
	history.add_do_method(child, &"set_owner", EditorInterface.get_edited_scene_root())
	history.add_do_reference(child)
	history.add_undo_method(parent, &"remove_child", child)
	# The parent's World State section comes and goes with the child.
	history.add_do_method(parent, &"notify_property_list_changed")
	history.add_undo_method(parent, &"notify_property_list_changed")


static func _set_meta(
	history: EditorUndoRedoManager, node: Node, key: StringName, value: Variant
) -> void:
	history.add_do_method(node, &"set_meta", key, value)
	history.add_undo_method(
		node, &"set_meta", key, node.get_meta(key) if node.has_meta(key) else null
	)
