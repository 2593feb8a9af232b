@tool
extends ConfirmationDialog
## Asks which regions the selected nodes, and every actor below them, belong to.

const Edits := preload("edits.gd")
const Look := preload("look.gd")
const TagPicker := preload("tag_picker.gd")
const Tools := preload("tools.gd")

var picker := TagPicker.new()

var _nodes: Array = []
var _question: Label


func _init() -> void:
	title = "Assign Region"
	ok_button_text = "Assign"
	dialog_hide_on_ok = false
	var column := VBoxContainer.new()
	add_child(column)
	_question = Look.label(column)
	picker.custom_minimum_size.x = Look.scaled(360)
	# Wrapped text is tall until it has its width, and a window does not shrink by itself.
	picker.minimum_size_changed.connect(reset_size, CONNECT_DEFERRED)
	column.add_child(picker)
	register_text_enter(picker.field)
	confirmed.connect(_assign)


func ask(nodes: Array) -> void:
	_nodes = nodes
	var whom: String = nodes[0].name if nodes.size() == 1 else Tools.counted(nodes.size(), "node")
	_question.text = "Regions for %s and all actors below:" % whom
	var shared := Edits.regions_of(nodes[0])
	for node: Node in nodes:
		if Edits.regions_of(node) != shared:
			_question.text += "\nThis replaces their present ones, which differ."
			shared = PackedStringArray()
			break
	picker.entries = shared
	picker.field.clear()
	popup_centered()
	picker.field.grab_focus()


func _assign() -> void:
	if picker.submit():
		Edits.assign_regions(_nodes, picker.entries)
		hide()
