@tool
extends ConfirmationDialog
## Lists a preset for each scene of the open level, and applies those that are ticked.

enum Column { SCENE, COUNT, PRESET, REASON }

const Look := preload("../look.gd")
const Presets := preload("../presets.gd")
const Proposals := preload("proposals.gd")
const SceneFiles := preload("scene_files.gd")
const Tools := preload("../tools.gd")

const INTRO := (
	"These are guesses, from names and node types. Each ticked scene gets a state node with its"
	+ " preset, and is saved. Undo takes that back."
)
const NOTHING := "Every scene that is placed in this one has a state node, or is inside an actor."
const NO_LEVEL := "Open a level first, and save it if it is new."

var table: Tree
var intro: Label
var summary: Label
var files := SceneFiles.new()

## What the preset column offers. Null is the default policy.
var _policies: Array[WsrfResetPolicy] = []


func _init() -> void:
	title = "Propose Presets"
	add_child(files)
	var column := VBoxContainer.new()
	add_child(column)
	intro = Look.paragraph(column)
	table = Look.table(column, ["Scene", "Placed", "Preset", "Why"], [8, 2, 5, 9])
	table.item_selected.connect(_show_choice)
	table.item_edited.connect(_on_edited)
	summary = Look.paragraph(column)
	summary.modulate.a = 0.7
	# Wrapped text is tall until it has its width, and a window does not shrink by itself.
	for label: Label in [intro, summary]:
		label.custom_minimum_size.x = Look.scaled(820)
	confirmed.connect(_apply)


func propose() -> void:
	_policies = Presets.all()
	var root := EditorInterface.get_edited_scene_root()
	var has_level := root != null and not root.scene_file_path.is_empty()
	table.clear()
	table.create_item()
	if has_level:
		Proposals.for_level(root).map(_add_row)
	var first := table.get_root().get_first_child()
	table.visible = first != null
	summary.visible = first != null
	intro.text = INTRO if first else NOTHING if has_level else NO_LEVEL
	if first:
		first.select(Column.SCENE)
	_show_choice()
	popup_centered(Vector2i(0, Look.scaled(560 if first else 0)))


func _add_row(proposal: Dictionary) -> void:
	var row := table.create_item()
	row.set_cell_mode(Column.SCENE, TreeItem.CELL_MODE_CHECK)
	row.set_text(Column.SCENE, proposal.path.get_file())
	row.set_tooltip_text(Column.SCENE, proposal.path)
	row.set_metadata(Column.SCENE, proposal.path)
	row.set_checked(Column.SCENE, proposal.is_advised)
	row.set_editable(Column.SCENE, true)
	row.set_text(Column.COUNT, str(proposal.count))
	row.set_cell_mode(Column.PRESET, TreeItem.CELL_MODE_RANGE)
	row.set_text(Column.PRESET, ",".join(_policies.map(Presets.title)))
	row.set_range(Column.PRESET, _policies.find(proposal.policy))
	row.set_editable(Column.PRESET, true)
	row.set_text(Column.REASON, proposal.reason)


func _on_edited() -> void:
	if table.get_edited_column() == Column.PRESET:
		table.get_edited().set_checked(Column.SCENE, true)
	_show_choice()


func _show_choice() -> void:
	var row := table.get_selected()
	summary.text = Presets.describe(_policy_of(row)) if row else ""
	var count := _accepted().size()
	ok_button_text = "Apply to " + Tools.counted(count, "Scene")
	get_ok_button().disabled = count == 0


func _policy_of(row: TreeItem) -> WsrfResetPolicy:
	return _policies[int(row.get_range(Column.PRESET))]


func _accepted() -> Dictionary[String, WsrfResetPolicy]:
	var accepted: Dictionary[String, WsrfResetPolicy] = {}
	for row in table.get_root().get_children():
		if row.is_checked(Column.SCENE):
			accepted[row.get_metadata(Column.SCENE)] = _policy_of(row)
	return accepted


func _apply() -> void:
	files.give_presets(_accepted())
