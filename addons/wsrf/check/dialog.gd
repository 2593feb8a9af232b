@tool
extends AcceptDialog
## Asks what to check, shows the check's progress, and lists what it finds.

const Check := preload("check.gd")
const Look := preload("../editor/look.gd")
const Options := preload("options.gd")

const INTRODUCTION := (
	"Plays the scene with random input, saves, continues in a second process, and lists what then"
	+ " differs. Your own saves are not touched. Unsaved changes are not checked."
)
## The section of the editor's notes on this project in which the fields are remembered.
const REMEMBERED := "wsrf_check"

var fields: Dictionary[String, LineEdit] = {}
var findings: Tree
var status: Label

var _progress := ProgressBar.new()
var _button: Button
var _check: Check


func _init() -> void:
	title = "Check Saving"
	ok_button_text = "Close"
	# The list stays open beside the scene while its findings are fixed.
	exclusive = false
	var column := VBoxContainer.new()
	add_child(column)
	var form := GridContainer.new()
	form.columns = 2
	column.add_child(form)
	_add_field(form, "scene", "Scene", "The scene to play.")
	_add_field(form, "press", "Actions to press", "Separated by commas. A * matches any text.")
	_add_field(form, "ignore", "Ignore", "Nodes or values, separated by commas.")
	_add_field(form, "seconds", "Seconds of play", "Game time before the first round's save.")
	_add_field(form, "rounds", "Rounds", "Each round plays with other input.")
	fields.ignore.placeholder_text = "Such as Clouds, Player:blink_time"
	fields.seconds.placeholder_text = str(roundi(Options.DEFAULT_SECONDS))
	fields.rounds.placeholder_text = str(Options.DEFAULT_ROUNDS)
	status = Look.paragraph(column, INTRODUCTION)
	status.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	# A wrapping label is as tall as its narrowest layout needs, and so would the dialog be.
	status.custom_minimum_size.x = Look.scaled(600)
	column.add_child(_progress)
	_progress.max_value = 1.0
	_progress.hide()
	findings = Look.table(column, ["Node", "After the load", "Likely fix"], [3, 4, 4])
	findings.add_theme_constant_override(&"v_separation", Look.scaled(10))
	findings.item_selected.connect(_open_selected)
	_button = add_button("Check")
	_button.pressed.connect(_on_button_pressed)
	visibility_changed.connect(_stop)


func _exit_tree() -> void:
	_stop()


func open() -> void:
	var settings := EditorInterface.get_editor_settings()
	for option in fields:
		fields[option].text = settings.get_project_metadata(REMEMBERED, option, "")
	var edited := EditorInterface.get_edited_scene_root()
	if fields.scene.text.is_empty() and edited:
		fields.scene.text = edited.scene_file_path
	fields.scene.placeholder_text = Options.main_scene()
	fields.press.placeholder_text = ", ".join(Options.default_actions())
	popup_centered_clamped(Vector2i(Look.scaled(1000), Look.scaled(640)), 0.9)
	_button.grab_focus()


func start() -> void:
	if _check:
		return
	var typed: Dictionary[String, String] = {}
	for option in fields:
		typed[option] = fields[option].text
		EditorInterface.get_editor_settings().set_project_metadata(
			REMEMBERED, option, typed[option]
		)
	findings.clear()
	findings.create_item()
	var options := Options.new(typed)
	if options.error:
		_say(options.error, &"error_color")
		return
	var check := Check.new(options)
	check.progressed.connect(_on_progressed)
	_set_running(check)
	await check.run()
	_set_running(null)
	_list(check)
	if check.failure:
		_say(check.failure, &"error_color")
	else:
		_say(check.summary(), &"warning_color" if check.findings.count() else &"success_color")


func _add_field(form: GridContainer, option: String, caption: String, tip: String) -> void:
	Look.label(form, caption)
	var field := LineEdit.new()
	field.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	field.tooltip_text = tip
	field.accessibility_name = caption
	field.text_submitted.connect(start.unbind(1))
	form.add_child(field)
	fields[option] = field


func _on_button_pressed() -> void:
	if _check:
		_stop()
	else:
		start()


func _stop() -> void:
	if _check:
		_check.stop()


func _set_running(check: Check) -> void:
	_check = check
	_progress.visible = check != null
	_button.text = "Stop" if check else "Check"


func _on_progressed(step: String, share: float) -> void:
	_progress.value = share
	_say(step, &"font_color")


func _say(text: String, color: StringName) -> void:
	status.text = text
	status.add_theme_color_override(&"font_color", Look.color(color))


func _list(check: Check) -> void:
	var fix := ""
	for finding in check.findings.list():
		var shown_fix: String = "As above." if finding.fix == fix else finding.fix
		_add_row(&"NodeWarning", [finding.node, finding.text, shown_fix]).set_metadata(0, finding)
		fix = finding.fix
	for remark in check.remarks:
		_add_row(&"NodeInfo", ["Note", remark, ""])
	if check.output:
		_add_row(&"NodeInfo", ["The game's last output", check.output, ""])


func _add_row(icon: StringName, texts: PackedStringArray) -> TreeItem:
	var row := findings.create_item()
	row.set_icon(0, Look.icon(icon))
	for column in texts.size():
		row.set_text(column, texts[column])
		row.set_autowrap_mode(column, TextServer.AUTOWRAP_WORD_SMART)
	return row


func _open_selected() -> void:
	var finding: Variant = findings.get_selected().get_metadata(0)
	if finding == null or not ResourceLoader.exists(finding.file):
		return
	if not ResourceLoader.exists(finding.file, "PackedScene"):
		EditorInterface.edit_script(load(finding.file), finding.node.get_slice(":", 2).to_int())
		return
	EditorInterface.open_scene_from_path(finding.file)
	# Switching scenes restores that scene's own selection first.
	await get_tree().process_frame
	var root := EditorInterface.get_edited_scene_root()
	if root and root.scene_file_path == finding.file and root.has_node(finding.path):
		EditorInterface.get_selection().clear()
		EditorInterface.get_selection().add_node(root.get_node(finding.path))
