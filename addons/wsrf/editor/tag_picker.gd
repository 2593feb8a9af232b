@tool
extends VBoxContainer
## Edits a list of regions or reasons: a menu of known tags, and a field for any other.

signal picked(tags: PackedStringArray)

const Look := preload("look.gd")
const Tools := preload("tools.gd")

var tags := PackedStringArray():
	set = _show
var read_only := false:
	set = _set_read_only

var menu := MenuButton.new()
var field := LineEdit.new()

var _for_reasons: bool
var _chips := HFlowContainer.new()
var _error: Label


func _init(for_reasons := false) -> void:
	_for_reasons = for_reasons
	size_flags_horizontal = SIZE_EXPAND_FILL
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	add_child(_chips)
	var row := HBoxContainer.new()
	add_child(row)

	field.placeholder_text = "Add a reason" if for_reasons else "Add a region"
	field.size_flags_horizontal = SIZE_EXPAND_FILL
	field.keep_editing_on_text_submit = true
	field.text_submitted.connect(func(_text: String) -> void: submit())
	field.text_changed.connect(func(_text: String) -> void: _error.hide())
	row.add_child(field)

	menu.tooltip_text = "The shipped tags, and those under wsrf/tags in the project settings"
	menu.about_to_popup.connect(_fill_menu)
	menu.get_popup().hide_on_checkable_item_selection = false
	menu.get_popup().index_pressed.connect(_on_menu_pressed)
	row.add_child(menu)

	_error = Look.paragraph(self)
	_error.hide()
	theme_changed.connect(_apply_theme)


## Takes what is typed in the field, where commas part several tags. False if one is malformed.
func submit() -> bool:
	var wanted := tags.duplicate()
	for entry in field.text.split(","):
		var tag := entry.strip_edges()
		if tag.is_empty():
			continue
		_error.text = Tools.parse_tag(tag, _for_reasons).error
		_error.visible = not _error.text.is_empty()
		if _error.visible:
			return false
		if _find(wanted, tag) < 0:
			wanted.append(tag)
	field.clear()
	_pick(wanted)
	return true


func _apply_theme() -> void:
	menu.icon = Look.icon(&"GuiDropdown")
	_error.add_theme_color_override(&"font_color", Look.color(&"error_color"))
	_show(tags)


func _set_read_only(value: bool) -> void:
	read_only = value
	field.editable = not value
	menu.disabled = value
	_show(tags)


func _show(value: PackedStringArray) -> void:
	tags = value
	for chip in _chips.get_children():
		_chips.remove_child(chip)
		chip.queue_free()
	for tag in tags:
		_chips.add_child(_chip(tag))
	_chips.visible = not tags.is_empty()


func _chip(tag: String) -> Button:
	var error: String = Tools.parse_tag(tag, _for_reasons).error
	var chip := Button.new()
	chip.text = Tools.short_tag(tag)
	chip.icon = Look.icon(&"Close")
	chip.icon_alignment = HORIZONTAL_ALIGNMENT_RIGHT
	chip.disabled = read_only
	chip.tooltip_text = "Remove " + tag if error.is_empty() else error
	if not error.is_empty():
		chip.add_theme_color_override(&"font_color", Look.color(&"error_color"))
	chip.pressed.connect(_toggle.bind(tag))
	return chip


func _fill_menu() -> void:
	var listed := Tools.offered_tags(_for_reasons)
	for tag in tags:
		if _find(listed, tag) < 0:
			listed.append(tag)
	var popup := menu.get_popup()
	popup.clear()
	for tag in listed:
		popup.add_check_item(Tools.short_tag(tag))
		popup.set_item_metadata(-1, tag)
		popup.set_item_checked(-1, _find(tags, tag) >= 0)


func _on_menu_pressed(index: int) -> void:
	menu.get_popup().toggle_item_checked(index)
	_toggle(menu.get_popup().get_item_metadata(index))


func _toggle(tag: String) -> void:
	var wanted := tags.duplicate()
	var index := _find(wanted, tag)
	if index < 0:
		wanted.append(tag)
	else:
		wanted.remove_at(index)
	_pick(wanted)


func _pick(wanted: PackedStringArray) -> void:
	if wanted != tags:
		tags = wanted
		picked.emit(wanted)


func _find(list: PackedStringArray, tag: String) -> int:
	var key_of := func(text: String) -> String: return Tools.parse_tag(text, _for_reasons).key
	return Array(list).map(key_of).find(key_of.call(tag))
