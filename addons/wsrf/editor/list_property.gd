@tool
extends EditorProperty
## A list picker in place of the inspector's array editor.

const ListPicker := preload("list_picker.gd")

var picker: ListPicker


func _init(list_picker: ListPicker = null) -> void:
	picker = list_picker if list_picker != null else ListPicker.new()
	picker.picked.connect(_on_picked)
	add_child(picker)
	add_focusable(picker.field)
	set_bottom_editor(picker)


func _update_property() -> void:
	picker.entries = get_edited_object().get(get_edited_property())


func _set_read_only(value: bool) -> void:
	picker.read_only = value


func _on_picked(entries: PackedStringArray) -> void:
	emit_changed(get_edited_property(), entries)
