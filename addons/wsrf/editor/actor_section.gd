@tool
extends VBoxContainer
## Shows an actor's preset, Stable ID, regions and warnings at the top of the inspector.
##
## It edits metadata on the actor's root, so it works on an instance without Editable Children.

const Edits := preload("edits.gd")
const Look := preload("look.gd")
const PresetButton := preload("preset_button.gd")
const Presets := preload("presets.gd")
const TagPicker := preload("tag_picker.gd")
const Tools := preload("tools.gd")

const STABLE_ID_TIP := "What scripts and saves know this actor by. Derived from its Local ID."
const LOCAL_ID_TIP := (
	"The wsrf_id metadata, which tells this actor from the others of its scene.\n"
	+ "Changing it changes the Stable ID, so existing saves no longer find the actor."
)
const PRESET_TIP := "The policy of its state node."
const LOCKED_PRESET_TIP := "To change it, open the actor's scene or turn on Editable Children."
## What stands in place of a Stable ID, by the reason why there is none.
const MISSING_ID_TEXTS: Dictionary[String, String] = {
	"spawned": "When spawned",
	"per_instance": "One per instance",
	"unsaved": "Save the scene",
}
const IF_CURRENT_TIP := (
	"It has this id when this scene runs as the current scene.\n"
	+ "Where the scene is placed in another, the actor gets an id in that one."
)

var preset := PresetButton.new()
var stable_id := LineEdit.new()
var local_id := LineEdit.new()
var picker := TagPicker.new()
var effective_regions: Label
var warnings: Label

var _node: Node
var _copy: Button
var _summary: Label


func _init(node: Node = null) -> void:
	_node = node
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	var title := Look.label(self, "World State")
	title.theme_type_variation = &"HeaderSmall"

	if node != null and Edits.state_node_of(node) != null:
		_row("Preset", PRESET_TIP, preset)
		_summary = Look.paragraph(self)
		_summary.modulate.a = 0.7
		_copy = Look.icon_button(
			_row("Stable ID", STABLE_ID_TIP, stable_id), &"ActionCopy", "Copy", _copy_id
		)
		_row("Local ID", LOCAL_ID_TIP, local_id)
	else:
		for unused: Control in [preset, stable_id, local_id]:
			unused.hide()
			add_child(unused)
	preset.picked.connect(_apply_preset)
	stable_id.editable = false
	local_id.text_submitted.connect(func(_text: String) -> void: _apply_local_id())
	local_id.focus_exited.connect(_apply_local_id)

	effective_regions = Look.paragraph(self)
	_row("In regions", "Its own, its state node's and its ancestors'.", effective_regions)
	_row("Own regions", "The wsrf_regions metadata. Actors below inherit it.", picker)
	picker.picked.connect(_apply_regions)
	warnings = Look.paragraph(self)
	add_child(HSeparator.new())
	theme_changed.connect(_apply_theme)


func _ready() -> void:
	var history := EditorInterface.get_editor_undo_redo()
	history.history_changed.connect(_refresh, CONNECT_DEFERRED)
	history.version_changed.connect(_refresh, CONNECT_DEFERRED)
	_refresh.call_deferred()


func _apply_theme() -> void:
	warnings.add_theme_color_override(&"font_color", Look.color(&"warning_color"))


func _row(title: String, tip: String, control: Control) -> HBoxContainer:
	var row := HBoxContainer.new()
	var label := Look.label(row, title)
	label.tooltip_text = tip
	label.mouse_filter = MOUSE_FILTER_PASS
	label.custom_minimum_size.x = Look.scaled(100)
	label.size_flags_vertical = SIZE_SHRINK_BEGIN
	control.size_flags_horizontal = SIZE_EXPAND_FILL
	if control.get_parent() != null:
		control.get_parent().remove_child(control)
	row.add_child(control)
	add_child(row)
	return row


func _refresh() -> void:
	if not is_instance_valid(_node):
		return
	Tools.forget_outline()
	var facts := Tools.describe(_node)
	visible = not facts.is_empty()
	if not visible:
		return
	stable_id.text = facts.stable_id
	stable_id.tooltip_text = facts.stable_id
	stable_id.placeholder_text = MISSING_ID_TEXTS.get(facts.id_state, "")
	if facts.id_state == "if_current":
		stable_id.tooltip_text += "\n" + IF_CURRENT_TIP
	_show_preset()
	if _copy != null:
		_copy.disabled = stable_id.text.is_empty()
	local_id.text = str(_node.get_meta(&"wsrf_id", ""))
	local_id.placeholder_text = "Set per instance" if _node.owner == null else "Its path"
	effective_regions.text = ", ".join(Array(facts.regions).map(Tools.short_tag))
	picker.entries = Edits.regions_of(_node)
	warnings.text = "\n\n".join(facts.warnings)
	warnings.visible = not warnings.text.is_empty()


func _show_preset() -> void:
	var state := Edits.state_node_of(_node)
	if state == null or _summary == null:
		return
	preset.policy = state.reset_policy
	preset.disabled = not Edits.can_take_policy(_node)
	preset.tooltip_text = LOCKED_PRESET_TIP if preset.disabled else ""
	_summary.text = Presets.describe(state.reset_policy)


func _apply_preset(policy: WsrfResetPolicy) -> void:
	Edits.give_preset([_node], policy)


func _copy_id() -> void:
	DisplayServer.clipboard_set(stable_id.text)


func _apply_local_id() -> void:
	if not is_instance_valid(_node) or not _node.is_inside_tree():
		return
	var present := str(_node.get_meta(&"wsrf_id", ""))
	var typed := local_id.text.strip_edges()
	if typed.is_empty():
		local_id.text = present
	elif typed != present.strip_edges():
		Edits.set_local_id(_node, typed)


func _apply_regions(regions: PackedStringArray) -> void:
	Edits.assign_regions([_node], regions)
