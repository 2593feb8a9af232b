@tool
extends VBoxContainer
## Edits a list of texts: a button for each that removes it, and a field for adding more.
##
## A subclass puts its own way of choosing into `bar`, and may say how entries are read.

signal picked(entries: PackedStringArray)

const Look := preload("look.gd")

var entries := PackedStringArray():
	set = _show
var read_only := false:
	set = _set_read_only

var bar := HBoxContainer.new()
var field := LineEdit.new()

var _buttons := HFlowContainer.new()
var _error: Label


func _init() -> void:
	size_flags_horizontal = SIZE_EXPAND_FILL
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	add_child(_buttons)
	add_child(bar)

	field.size_flags_horizontal = SIZE_EXPAND_FILL
	field.keep_editing_on_text_submit = true
	field.text_submitted.connect(func(_text: String) -> void: submit())
	field.text_changed.connect(func(_text: String) -> void: _error.hide())
	bar.add_child(field)

	_error = Look.paragraph(self)
	_error.hide()
	theme_changed.connect(_apply_theme)


## Takes what is typed in the field, where commas separate entries. False if one is not valid.
func submit() -> bool:
	var wanted := entries.duplicate()
	for typed in field.text.split(","):
		var entry := typed.strip_edges()
		if entry.is_empty():
			continue
		_error.text = _error_of(entry)
		_error.visible = not _error.text.is_empty()
		if _error.visible:
			return false
		if find(wanted, entry) < 0:
			wanted.append(entry)
	field.clear()
	_pick(wanted)
	return true


## Adds the entry, or removes it if the list has it.
func toggle(entry: String) -> void:
	var wanted := entries.duplicate()
	var index := find(wanted, entry)
	if index < 0:
		wanted.append(entry)
	else:
		wanted.remove_at(index)
	_pick(wanted)


## Where `list` has the entry, however it is spelled there, or -1.
func find(list: PackedStringArray, entry: String) -> int:
	return Array(list).map(_key_of).find(_key_of(entry))


## Two entries with one key mean the same.
func _key_of(entry: String) -> String:
	return entry


## Empty for a valid entry.
func _error_of(_entry: String) -> String:
	return ""


func _title_of(entry: String) -> String:
	return entry


func _apply_theme() -> void:
	_error.add_theme_color_override(&"font_color", Look.color(&"error_color"))
	_show(entries)


func _set_read_only(value: bool) -> void:
	read_only = value
	field.editable = not value
	for control in bar.get_children():
		if control is BaseButton:
			control.disabled = value
	_show(entries)


func _show(value: PackedStringArray) -> void:
	entries = value
	for button in _buttons.get_children():
		_buttons.remove_child(button)
		button.queue_free()
	for entry in entries:
		_buttons.add_child(_button_for(entry))
	_buttons.visible = not entries.is_empty()


func _button_for(entry: String) -> Button:
	const LONGEST_TITLE := 28
	var error := _error_of(entry)
	var button := Button.new()
	button.text = _title_of(entry)
	if button.text.length() > LONGEST_TITLE:
		# A long entry gets a line of its own, instead of making the inspector wider.
		button.autowrap_mode = TextServer.AUTOWRAP_ARBITRARY
		button.custom_minimum_size.x = Look.scaled(200)
		button.size_flags_horizontal = SIZE_EXPAND_FILL
	button.icon = Look.icon(&"Close")
	button.icon_alignment = HORIZONTAL_ALIGNMENT_RIGHT
	button.disabled = read_only
	button.tooltip_text = "Remove " + entry if error.is_empty() else error
	if not error.is_empty():
		button.add_theme_color_override(&"font_color", Look.color(&"error_color"))
	button.pressed.connect(toggle.bind(entry))
	return button


func _pick(wanted: PackedStringArray) -> void:
	if wanted != entries:
		entries = wanted
		picked.emit(wanted)
