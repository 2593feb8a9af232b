@tool
extends AcceptDialog
## Runs Validate Project and Rebuild Manifest with a progress bar, and lists what they find.

signal manifest_rebuilt

const Look := preload("look.gd")
const Tools := preload("tools.gd")

## How long to work before the editor gets a frame to draw in.
const SLICE_MSEC := 50

var findings: Tree
var status: Label

var _progress := ProgressBar.new()
var _again: Button
## Counts the jobs started, so that one that was closed or overtaken stops.
var _job := 0


func _init() -> void:
	ok_button_text = "Close"
	# The list stays open beside the scene while its findings are fixed.
	exclusive = false
	var column := VBoxContainer.new()
	add_child(column)
	status = Look.label(column)
	status.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	status.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	status.mouse_filter = Control.MOUSE_FILTER_PASS
	column.add_child(_progress)
	findings = Look.table(column, ["Node", "Finding"], [1, 2])
	findings.item_selected.connect(_open_selected)
	_again = add_button("Validate Again")
	_again.pressed.connect(validate)


func validate() -> void:
	_open("Validate Project", true)
	var scenes := Tools.scenes()
	var found: Array[Dictionary] = []
	var check := func(scene: String) -> void: found.append_array(Tools.validate_scene(scene))
	if not await _work_through(scenes, check):
		return
	found.append_array(Tools.validate_manifest())
	_list(found)
	var summary := Tools.summary(found.size(), scenes.size()) + " Unsaved changes are not checked."
	_finish(summary, &"success_color" if found.is_empty() else &"warning_color")


func rebuild_manifest() -> void:
	_open("Rebuild Manifest", false)
	# Loading is nearly all of the work, and the builder finds these in the cache.
	var loaded: Array[Resource] = []
	var keep := func(scene: String) -> void: loaded.append(load(scene))
	if not await _work_through(Tools.scenes(), keep):
		return
	var outcome := Tools.rebuild_manifest()
	_finish(Tools.sentence(outcome.message), &"success_color" if outcome.ok else &"error_color")
	manifest_rebuilt.emit()


func _open(job_title: String, with_list: bool) -> void:
	title = job_title
	status.remove_theme_color_override(&"font_color")
	findings.clear()
	findings.create_item()
	findings.visible = with_list
	_again.visible = with_list
	_progress.show()
	if not visible or not with_list or size.y < Look.scaled(200):
		popup_centered(Vector2i(Look.scaled(860), Look.scaled(420 if with_list else 0)))


## False if the dialog was closed, or another job began, before the end.
func _work_through(scenes: PackedStringArray, work: Callable) -> bool:
	_job += 1
	var job := _job
	var slice_end := 0
	_progress.max_value = scenes.size()
	for index in scenes.size():
		if Time.get_ticks_msec() >= slice_end:
			_progress.value = index
			status.text = scenes[index]
			await get_tree().process_frame
			if job != _job or not visible:
				return false
			slice_end = Time.get_ticks_msec() + SLICE_MSEC
		work.call(scenes[index])
	return true


func _finish(message: String, color: StringName) -> void:
	_progress.hide()
	status.text = message
	status.tooltip_text = message
	status.add_theme_color_override(&"font_color", Look.color(color))


func _list(found: Array[Dictionary]) -> void:
	var files: Dictionary[String, TreeItem] = {}
	for finding in found:
		if finding.file not in files:
			var heading := findings.create_item()
			heading.set_text(0, finding.file.trim_prefix("res://"))
			heading.set_icon(0, Look.icon(&"PackedScene"))
			heading.set_metadata(0, {"file": finding.file, "node": "."})
			files[finding.file] = heading
		var row := findings.create_item(files[finding.file])
		row.set_icon(0, Look.icon(&"NodeWarning"))
		row.set_text(0, "(the file)" if finding.node == "." else finding.node)
		row.set_metadata(0, finding)
		row.set_text(1, finding.message)
		row.set_autowrap_mode(1, TextServer.AUTOWRAP_WORD_SMART)


func _open_selected() -> void:
	var finding: Dictionary = findings.get_selected().get_metadata(0)
	if finding.file not in Tools.scenes():
		EditorInterface.select_file(finding.file)
		return
	EditorInterface.open_scene_from_path(finding.file)
	# Switching scenes restores that scene's own selection first.
	await get_tree().process_frame
	var root := EditorInterface.get_edited_scene_root()
	if root == null or root.scene_file_path != finding.file:
		return
	var node := root.get_node_or_null(finding.node)
	if node == null:
		return
	# The scene dock does not show the inside of an instance, but its root shows the warnings too.
	while node != root and node.owner != root and not root.is_editable_instance(node.owner):
		node = node.get_parent()
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(node)
	EditorInterface.edit_node(node)
