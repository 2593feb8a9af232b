@icon("../icons/options.svg")
class_name WsrfSaveMenu
extends CanvasLayer
## A menu that saves, loads and deletes games, with a mouse, a keyboard or a gamepad.
##
## Put [code]addons/wsrf/ui/save_menu.tscn[/code] into a scene, or add it as an autoload. It shows
## nothing until the player presses Escape or Start, or until you call [method open].
## If your game pauses at that key by itself, the menu stays shut, and a button leads to it.

## The menu has opened.
signal opened
## The menu has closed. It also closes when a save is loaded.
signal closed
## A save is about to be made with these [param options], which you can still change. The menu
## shows the [code]"title"[/code] in their [member WsrfSaveOptions.info], or else the scene's name.
signal saving(options: WsrfSaveOptions)

const _Screen := preload("save_screen.gd")
const _SCREEN := preload("save_screen.tscn")
const _Press := preload("shortcut_press.gd")
const _PRESS := preload("shortcut_press.tscn")
const _PICTURE_HEIGHT := 180
const _MENUS := &"_wsrf_save_menus"

## The folder of the saves. The menu also lists any other save in it, such as an autosave.
@export var folder := "user://saves"
## How many slots the player can save to.
@export_range(0, 20, 1, "or_greater") var slot_count := 3
## Without this, the player can only load and delete.
@export var can_save := true
## Whether the tree is paused while the menu is open.
@export var pauses_game := true
## Opens and closes the menu, unless the game answers it first. Clear it to use only [method open].
@export var shortcut: Shortcut
## Without one, the menu has the themes of the [Control]s above it, and then the project's.
@export var theme: Theme


func _enter_tree() -> void:
	add_to_group(_MENUS)
	get_window().window_input.connect(_on_window_input)


func _exit_tree() -> void:
	get_window().window_input.disconnect(_on_window_input)


func _unhandled_input(event: InputEvent) -> void:
	if not _answers(event):
		return
	if is_open():
		get_viewport().set_input_as_handled()
		close()
	else:
		_press(event).is_unhandled = true


## Shows the menu. Its saves get a picture of what was on the screen just before.
func open() -> void:
	if not is_open():
		_open_with(_take_picture())


## Hides the menu, and gives back the pause, the mouse mode and the focus that it found.
func close() -> void:
	var screen := _screen()
	if screen:
		remove_child(screen)
		screen.queue_free()
		closed.emit()


## Whether the menu is on the screen.
func is_open() -> bool:
	return _screen() != null


## Saves without asking, and with a picture, whether the menu is open or not.
func save(save_name := "autosave") -> WsrfSaveReport:
	return _save_to(path_of(save_name))


## The file of the save that has this name, for [method WsrfSubsystem.continue_game]. The slots
## are named [code]slot_1[/code] and so on.
func path_of(save_name := "autosave") -> String:
	var file := save_name.strip_edges().to_lower().validate_filename().trim_suffix(".save")
	return folder.strip_edges().path_join((file if file else "autosave") + ".save")


func _open_with(picture: Image) -> void:
	if is_open():
		return
	# The screen is made anew, and keeps all that changes. So a save does not hold an open menu,
	# even if this node is inside an actor.
	var screen: _Screen = _SCREEN.instantiate()
	screen.world = _world()
	screen.theme = _inherited_theme()
	screen.picture = picture
	screen.pauses_game = pauses_game
	screen.can_save = can_save
	screen.folder = folder.strip_edges()
	for number in slot_count:
		screen.slots.append(path_of("slot_%d" % (number + 1)))
	screen.save_to = _save_to
	screen.close = close
	add_child(screen)
	opened.emit()


## Only one menu answers a key: an open one, or else the last in the tree, as for any other input.
func _answers(event: InputEvent) -> bool:
	if not event.is_pressed() or event.is_echo():
		return false
	var chosen: WsrfSaveMenu
	for menu: WsrfSaveMenu in get_tree().get_nodes_in_group(_MENUS):
		var hears := menu.can_process() and menu.get_window() == get_window()
		if hears and menu.shortcut and menu.shortcut.matches_event(event):
			chosen = menu
			if menu.is_open():
				break
	return chosen == self


## The window tells of an event before any node can take it.
func _on_window_input(event: InputEvent) -> void:
	if _answers(event) and not is_open():
		_press(event)


## The press of the shortcut that is under way, or a new one for this event.
func _press(event: InputEvent) -> _Press:
	var press: _Press = get_node_or_null(^"WsrfShortcutPress")
	if press == null:
		press = _PRESS.instantiate()
		press.theme = _inherited_theme()
		press.is_from_gamepad = event is InputEventJoypadButton
		press.can_save = can_save
		press.open = _open_with.bind(_take_picture())
		press.close = close
		add_child(press)
	return press


func _screen() -> _Screen:
	return get_node_or_null(^"WsrfSaveScreen")


func _save_to(path: String) -> WsrfSaveReport:
	var options := WsrfSaveOptions.new()
	options.thumbnail = _screen().picture if is_open() else _take_picture()
	saving.emit(options)
	return _world().save_game(path, options)


## As an autoload, this is compiled before a project's first import has added the subsystem's name.
func _world() -> WsrfSubsystem:
	return get_node(^"/root/WorldStateSubsystem")


func _take_picture() -> Image:
	if DisplayServer.get_name() == "headless":
		return null
	var picture := get_viewport().get_texture().get_image()
	if picture and picture.get_height() > _PICTURE_HEIGHT:
		var width := roundi(Vector2(picture.get_size()).aspect() * _PICTURE_HEIGHT)
		picture.resize(maxi(width, 1), _PICTURE_HEIGHT, Image.INTERPOLATE_TRILINEAR)
	if picture and get_viewport().use_hdr_2d:
		picture.convert(Image.FORMAT_RGB8)
		picture.linear_to_srgb()
	return picture


## Godot passes no theme through a canvas layer.
func _inherited_theme() -> Theme:
	var themes: Array[Theme] = []
	var node: Node = self
	while node:
		if (node is Control or node is Window or node == self) and node.get(&"theme"):
			themes.push_front(node.get(&"theme"))
		node = node.get_parent()
	var merged := Theme.new()
	for inner in themes:
		merged.merge_with(inner)
	return merged
