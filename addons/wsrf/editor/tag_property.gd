@tool
extends EditorProperty
## A tag picker in place of the inspector's array editor.

const TagPicker := preload("tag_picker.gd")

var picker: TagPicker


func _init(for_reasons := false) -> void:
	picker = TagPicker.new(for_reasons)
	picker.picked.connect(_on_picked)
	add_child(picker)
	add_focusable(picker.field)
	set_bottom_editor(picker)


func _update_property() -> void:
	picker.tags = get_edited_object().get(get_edited_property())


func _set_read_only(value: bool) -> void:
	picker.read_only = value


func _on_picked(tags: PackedStringArray) -> void:
	emit_changed(get_edited_property(), tags)
