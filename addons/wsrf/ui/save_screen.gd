extends Control
## What a [WsrfSaveMenu] shows while it is open. The menu sets the variables before it adds this.

const _Row := preload("save_row.gd")
const _ROW := preload("save_row.tscn")
## The widest that the panel gets, in heights of the font.
const _WIDTH := 34.0
## The same with flat rows, and how much of it their pictures and their texts need.
const _FLAT_WIDTH := 40.0
const _FLAT_PICTURE := 5.5
const _FLAT_TEXT := 18.0
## Godot binds no gamepad button to these actions unless the game does.
const _PAD_BUTTONS: Dictionary[JoyButton, StringName] = {
	JOY_BUTTON_A: &"ui_accept",
	JOY_BUTTON_B: &"ui_cancel",
}

var world: WsrfSubsystem
var folder := ""
## The paths that the player can save to.
var slots := PackedStringArray()
var can_save := true
var pauses_game := true
var picture: Image
## Takes a path, and returns a [WsrfSaveReport].
var save_to: Callable
var close: Callable

var _ends_pause := false
var _mouse_mode: Input.MouseMode
var _outer_focus: WeakRef
var _is_saving := false
## The button whose press the player is asked to confirm, and what a yes does.
var _asker: Button
var _confirmed: Callable

@onready var _rows: Control = %Rows
@onready var _list: Control = %List
@onready var _prompt: Control = %Prompt
@onready var _status: Label = %Status


func _enter_tree() -> void:
	_outer_focus = weakref(get_viewport().gui_get_focus_owner())
	_mouse_mode = Input.mouse_mode
	if _mouse_mode != Input.MOUSE_MODE_CONFINED:
		Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
	_ends_pause = false
	_hold_pause()


func _ready() -> void:
	(%Title as Label).text = "Save or load" if can_save else "Load"
	world.save_completed.connect(_on_save_completed)
	get_viewport().gui_focus_changed.connect(_on_focus_changed)
	_replace_default_panel()
	_fill()


func _exit_tree() -> void:
	world.save_completed.disconnect(_on_save_completed)
	get_viewport().gui_focus_changed.disconnect(_on_focus_changed)
	Input.mouse_mode = _mouse_mode
	if _ends_pause:
		get_tree().paused = false
	var outer: Control = _outer_focus.get_ref()
	if outer and outer.is_inside_tree() and outer.is_visible_in_tree():
		outer.grab_focus()


# A pause of the game's own may end behind the menu, as when a save finishes a short wait.
func _process(_delta: float) -> void:
	_hold_pause()


func _input(event: InputEvent) -> void:
	var viewport := get_viewport()
	var stand_in := _stand_in_for(event)
	if stand_in:
		viewport.push_input(stand_in)
		viewport.set_input_as_handled()
	elif event.is_action_pressed(&"ui_cancel"):
		viewport.set_input_as_handled()
		_go_back()


func _hold_pause() -> void:
	if pauses_game and not get_tree().paused:
		get_tree().paused = true
		_ends_pause = true


## The action that a gamepad button stands for, unless the game has given that action a button.
func _stand_in_for(event: InputEvent) -> InputEventAction:
	var button := event as InputEventJoypadButton
	if button == null or button.button_index not in _PAD_BUTTONS:
		return null
	for action: StringName in _PAD_BUTTONS.values():
		if button.is_action(action):
			return null
	var stand_in := InputEventAction.new()
	stand_in.action = _PAD_BUTTONS[button.button_index]
	stand_in.pressed = button.pressed
	var is_button := func(bound: InputEvent) -> bool: return bound is InputEventJoypadButton
	return null if InputMap.action_get_events(stand_in.action).any(is_button) else stand_in


## Lists the saves anew. The focus goes to the row of [param focused_path], if there is one.
func _fill(focused_path := "") -> void:
	for row in _rows.get_children():
		_rows.remove_child(row)
		row.queue_free()
	var saves := world.list_saves(folder)
	var slot_files := Array(slots).map(func(path: String) -> String: return path.get_file())
	for path in saves:
		if path.get_file() not in slot_files:
			_add_row(path, path.get_file().get_basename().capitalize(), false)
	for index in slots.size():
		if can_save or FileAccess.file_exists(slots[index]):
			_add_row(slots[index], atr("Slot %d") % (index + 1), can_save)
	(%Nothing as Control).visible = _rows.get_child_count() == 0
	_fit()
	_link_buttons()

	_first_button(focused_path, saves).grab_focus()
	_show_focus()


## The first press must not throw a running game away, so it loads only on a title screen.
func _first_button(focused_path: String, saves: PackedStringArray) -> Button:
	var loads := not can_save or _is_on_title_screen()
	for path: String in [focused_path] + Array(saves) + Array(slots):
		for row: _Row in _rows.get_children():
			if row.path.get_file() != path.get_file():
				continue
			if loads and row.load_button.visible:
				return row.load_button
			if row.save_button.visible or loads or path == focused_path:
				return row.buttons()[0]
	return %Close


## A title screen is the main scene of a game that is saved only in other scenes.
func _is_on_title_screen() -> bool:
	var main := ResourceUID.ensure_path(ProjectSettings.get_setting("application/run/main_scene"))
	var current := get_tree().current_scene
	if current == null or current.scene_file_path != main:
		return false
	return not _rows.get_children().any(func(row: _Row) -> bool: return row.scene == main)


func _add_row(path: String, title: String, is_writable: bool) -> void:
	var row: _Row = _ROW.instantiate()
	_rows.add_child(row)
	row.show_save(path, title, world.read_save_info(path), is_writable)
	row.save_button.pressed.connect(_on_save_pressed.bind(row))
	row.load_button.pressed.connect(_load.bind(path))
	row.delete_button.pressed.connect(_on_delete_pressed.bind(row))


## Godot looks for neighbours on the screen, and would skip the rows that are scrolled out of it.
func _link_buttons() -> void:
	var lines := _rows.get_children().map(func(row: _Row) -> Array: return row.buttons())
	lines.append([%Close])
	for index in lines.size():
		var line: Array = lines[index]
		for column in line.size():
			var button: Button = line[column]
			button.focus_neighbor_top = _neighbour(button, index - 1).get_path()
			button.focus_neighbor_bottom = _neighbour(button, index + 1).get_path()
			button.focus_neighbor_left = line[maxi(column - 1, 0)].get_path()
			button.focus_neighbor_right = line[mini(column + 1, line.size() - 1)].get_path()


## Where the focus goes from [param button] on the way to a line. Close is the last line.
func _neighbour(button: Button, line: int) -> Button:
	line = posmod(line, _rows.get_child_count() + 1)
	if line == _rows.get_child_count():
		return %Close
	return (_rows.get_child(line) as _Row).button_like(button)


## Godot's own panel lets the game's texts show through, and has the colour of its buttons.
func _replace_default_panel() -> void:
	var panel: Control = %Panel
	var default := ThemeDB.get_default_theme().get_stylebox(&"panel", &"PanelContainer")
	if panel.get_theme_stylebox(&"panel") == default:
		var solid := StyleBoxFlat.new()
		solid.bg_color = Color(0.22, 0.23, 0.26)
		panel.add_theme_stylebox_override(&"panel", solid)


## Sizes follow the theme's font and the screen, so that the menu suits a game of any resolution.
func _fit() -> void:
	if not is_node_ready():
		return
	var panel: Control = %Panel
	var scroll: Control = %Scroll
	var unit := float(_status.get_theme_font_size(&"font_size"))
	var room := size - Vector2.ONE * unit
	for side: String in ["left", "top", "right", "bottom"]:
		var margin := minf(unit, room.y / 40.0)
		(%Margin as Control).add_theme_constant_override("margin_" + side, int(margin))
	if not _list.visible:
		panel.custom_minimum_size.x = minf(room.x, _WIDTH * unit)
		return
	var rest := panel.get_combined_minimum_size().y - scroll.get_combined_minimum_size().y
	var width := minf(room.x, _WIDTH * unit)
	var height := _lay_out_rows(width * 0.27, false)
	if height > room.y - rest and _rows.get_child_count() > 0:
		var buttons := (_rows.get_child(0) as _Row).buttons_width()
		if (_FLAT_PICTURE + _FLAT_TEXT) * unit + buttons <= room.x:
			width = minf(room.x, _FLAT_WIDTH * unit)
			height = _lay_out_rows(_FLAT_PICTURE * unit, true)
	panel.custom_minimum_size.x = width
	scroll.custom_minimum_size.y = clampf(room.y - rest, 0.0, height)


## Returns the height that they then have.
func _lay_out_rows(picture_width: float, is_flat: bool) -> float:
	for row: _Row in _rows.get_children():
		row.lay_out(picture_width, is_flat)
	return _rows.get_combined_minimum_size().y


## New rows have no place until their container has sorted them.
func _show_focus() -> void:
	if not get_tree().process_frame.is_connected(_scroll_to_focus):
		get_tree().process_frame.connect(_scroll_to_focus, CONNECT_ONE_SHOT)


func _scroll_to_focus() -> void:
	for row: _Row in _rows.get_children():
		if row.has_the_focus():
			(%Scroll as ScrollContainer).ensure_control_visible(row)


func _on_focus_changed(control: Control) -> void:
	if is_ancestor_of(control):
		_scroll_to_focus()


func _on_save_pressed(row: _Row) -> void:
	if FileAccess.file_exists(row.path):
		_ask(row.save_button, atr("Overwrite %s?") % row.title, "Overwrite", _save.bind(row.path))
	else:
		_save(row.path)


func _on_delete_pressed(row: _Row) -> void:
	_ask(row.delete_button, atr("Delete %s?") % row.title, "Delete", _delete.bind(row.path))


func _ask(asker: Button, question: String, yes: String, confirmed: Callable) -> void:
	_asker = asker
	_confirmed = confirmed
	(%Question as Label).text = question
	(%Yes as Button).text = yes
	_list.hide()
	_prompt.show()
	(%No as Control).grab_focus()


func _on_yes_pressed() -> void:
	_go_back()
	_confirmed.call()


func _go_back() -> void:
	if not _prompt.visible:
		close.call()
		return
	_prompt.hide()
	_list.show()
	if is_instance_valid(_asker):
		_asker.grab_focus()
	else:
		_fill()


func _save(path: String) -> void:
	if _is_saving:
		return
	var report: WsrfSaveReport = save_to.call(path)
	_is_saving = report.is_pending()
	if _is_saving:
		_status.text = "Saving..."
		report.completed.connect(_on_saved)
	else:
		_on_saved(report)


func _on_saved(report: WsrfSaveReport) -> void:
	_is_saving = false
	# The report has a listener now, so WSRF leaves its warnings to that listener.
	for warning in report.warnings:
		push_warning(warning)
	_status.text = "Saved." if report.error == OK else "The game could not be saved."


## This may also be an autosave that lands while the menu is open.
func _on_save_completed(_report: WsrfSaveReport) -> void:
	if _prompt.visible:
		# Without its button to go back to, the end of the question lists the saves anew.
		_asker = null
		return
	var focused := _rows.get_children().filter(func(row: _Row) -> bool: return row.has_the_focus())
	_fill(focused[0].path if focused else "")


func _load(path: String) -> void:
	var report := world.continue_game(path)
	if report.is_pending() or report.was_executed:
		# A pause menu that opened this one goes with the old scene, and cannot end its pause.
		_ends_pause = true
		close.call()
	else:
		_status.text = "This save could not be loaded."
		_fill(path)


func _delete(path: String) -> void:
	var is_gone := world.delete_save(path) in [OK, ERR_FILE_NOT_FOUND]
	_status.text = "Deleted." if is_gone else "This save could not be deleted."
	_fill(path)
