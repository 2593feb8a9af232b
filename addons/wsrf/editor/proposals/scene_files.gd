@tool
extends Node
## Gives presets to the roots of scene files, as one step of the editor's history.
##
## The editor itself opens and saves each scene. So one that is open keeps its unsaved changes, and
## the instances in other open scenes follow as after any save.

## The files are as the history has them, and the scene that was being edited is in front again.
signal finished

const Edits := preload("../edits.gd")

## Each is a list of changes, and whether to make them or take them back.
var _jobs: Array[Array] = []


## Takes each scene's policy by its path. Null is the default policy.
func give_presets(policies: Dictionary[String, WsrfResetPolicy]) -> void:
	var changes: Array[Dictionary] = []
	for path in policies:
		changes.append({"path": path, "policy": policies[path], "depth": _depth_of(path)})
	# A scene that inherits from another must find that one's state node, and not add a second.
	changes.sort_custom(func(a: Dictionary, b: Dictionary) -> bool: return a.depth < b.depth)
	# The editor clears a level's own history when one of its scenes changes.
	var history := EditorInterface.get_editor_undo_redo()
	history.create_action("Give Presets to Scenes", UndoRedo.MERGE_DISABLE, self, false, false)
	history.add_do_method(self, &"_queue", changes, true)
	history.add_undo_method(self, &"_queue", changes, false)
	history.commit_action()


func _queue(changes: Array[Dictionary], is_forward: bool) -> void:
	_jobs.append([changes, is_forward])
	if _jobs.size() > 1:
		return
	# No scene may close while the history is in the middle of a step.
	await get_tree().process_frame
	var front := EditorInterface.get_edited_scene_root()
	var front_path := front.scene_file_path if front else ""
	while not _jobs.is_empty():
		var ordered: Array = _jobs[0][0].duplicate()
		if not _jobs[0][1]:
			ordered.reverse()
		await _edit(ordered, _give if _jobs[0][1] else _take_back)
		if front_path:
			await _open(front_path)
		_jobs.pop_front()
	finished.emit()


func _edit(changes: Array, act: Callable) -> void:
	var were_open := EditorInterface.get_open_scenes()
	var opened: Array[String] = []
	for change: Dictionary in changes:
		var root := await _open(change.path)
		if root == null:
			push_error('WSRF: "%s" does not open, so it is unchanged. Fix it first.' % change.path)
			continue
		act.call(root, change)
		# Drawing a preview would take a dialog for each scene.
		EditorInterface.save_scene_as(change.path, false)
		if change.path not in were_open:
			opened.push_front(change.path)
	# Closing each at once would show the level in between, and the editor would reload it each time.
	for path in opened:
		if await _open(path) != null:
			EditorInterface.close_scene()


func _open(path: String) -> Node:
	if not FileAccess.file_exists(path):
		return null
	# The editor ignores the call until it has finished the last change of scene, a frame later.
	await get_tree().process_frame
	EditorInterface.open_scene_from_path(path)
	await get_tree().process_frame
	var root := EditorInterface.get_edited_scene_root()
	return root if root != null and root.scene_file_path == path else null


func _give(root: Node, change: Dictionary) -> void:
	var state := Edits.state_node_of(root)
	change.is_new = state == null
	if state == null:
		state = WsrfStateNode.new()
		state.name = state.get_class()
		root.add_child(state, true)
		state.owner = root
	change.policy_before = state.reset_policy
	state.reset_policy = change.policy


func _take_back(root: Node, change: Dictionary) -> void:
	var state := Edits.state_node_of(root)
	if state == null or "is_new" not in change:
		return
	if change.is_new and state.owner == root:
		root.remove_child(state)
		state.queue_free()
	else:
		state.reset_policy = change.policy_before


## How many scenes it inherits from.
func _depth_of(path: String) -> int:
	var depth := 0
	var scene: PackedScene = load(path)
	var base := scene.get_state().get_base_scene_state() if scene else null
	while base != null:
		depth += 1
		base = base.get_base_scene_state()
	return depth
