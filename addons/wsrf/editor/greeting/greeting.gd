@tool
extends ConfirmationDialog
## Offers to save the whole game: by itself until it has been answered, and from Project > Tools.

const Links := preload("../links.gd")
const Look := preload("../look.gd")
const Tools := preload("../tools.gd")
const WholeGame := preload("whole_game.gd")

const INTRO := (
	"WSRF can save your whole game, with no change to its scenes or scripts."
	+ " This turns on the project setting wsrf/tracking/everything."
)
const ABOUT_AUTOLOADS := (
	"The ticked autoloads are saved too. Untick those that are no part of a playthrough,"
	+ " such as the player's settings: a load leaves them alone."
)
const LATER := "To come back here, choose Project > Tools > WSRF > Save the Whole Game."
const DONE := "WSRF now saves the whole game. %s"
const NEXT_WITH_MENU := "Run it, and press Escape to save."
const NEXT_WITHOUT_MENU := "Call WorldStateSubsystem.save_game() to save."
## An import in a window cannot be told from its arguments, but it quits right after its scan.
const QUIET_FRAMES := 10

var plugin: EditorPlugin
var autoloads := Tree.new()
var menu_tick := CheckBox.new()
## A dialog can only open over this one if it is its child.
var links := Links.new()

var _about_autoloads: Label
var _quiet_frames := 0


func _init() -> void:
	title = "Welcome to WSRF"
	ok_button_text = "Save the Whole Game"
	cancel_button_text = "No Thanks"
	add_child(links)
	var column := VBoxContainer.new()
	column.add_theme_constant_override(&"separation", Look.scaled(10))
	add_child(column)
	var intro := Look.paragraph(column, INTRO)
	_about_autoloads = Look.paragraph(column, ABOUT_AUTOLOADS)
	autoloads.hide_root = true
	autoloads.hide_folding = true
	autoloads.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	autoloads.accessibility_name = "Autoloads to save"
	autoloads.size_flags_vertical = Control.SIZE_EXPAND_FILL
	autoloads.custom_minimum_size.y = Look.scaled(170)
	column.add_child(autoloads)
	menu_tick.text = "Add a save menu as an autoload. Escape opens it in the game."
	column.add_child(menu_tick)
	var row := HBoxContainer.new()
	row.add_theme_constant_override(&"separation", Look.scaled(20))
	column.add_child(row)
	_add_link(row, "Read the guide", links.open_guide)
	_add_link(row, "Play the demo", links.run_demo)
	var later := Look.paragraph(column, LATER)
	later.modulate.a = 0.7
	# Wrapped text is tall until it has its width, and a window does not shrink by itself.
	for label: Label in [intro, _about_autoloads, later]:
		label.custom_minimum_size.x = Look.scaled(560)
	column.minimum_size_changed.connect(reset_size, CONNECT_DEFERRED)
	confirmed.connect(_accept)
	confirmed.connect(_note_answer)
	canceled.connect(_note_answer)


func _ready() -> void:
	set_process(is_attended(DisplayServer.get_name(), OS.get_cmdline_args()))


func _process(_delta: float) -> void:
	var is_scanning := EditorInterface.get_resource_filesystem().is_scanning()
	var has_dialog := get_tree().root.get_last_exclusive_window() != get_tree().root
	_quiet_frames = 0 if is_scanning or has_dialog else _quiet_frames + 1
	if _quiet_frames >= QUIET_FRAMES:
		set_process(false)
		if is_due():
			open()


## Whether somebody sits at an editor that was started in this way.
static func is_attended(display: String, arguments: Array) -> bool:
	var exports := func(argument: String) -> bool: return argument.begins_with("--export-")
	return display != "headless" and not arguments.any(exports)


## Whether the offer has had no answer, and the project does not use WSRF yet.
func is_due() -> bool:
	if EditorInterface.get_editor_settings().get_project_metadata("wsrf", "greeted", false):
		return false
	if WholeGame.is_on() or Array(Tools.scenes()).any(_has_state_node):
		# This spares later starts the search through the scenes.
		_note_answer()
		return false
	return true


func open() -> void:
	var proposed := WholeGame.propose()
	autoloads.clear()
	autoloads.create_item()
	for autoload in proposed:
		var row := autoloads.create_item()
		row.set_cell_mode(0, TreeItem.CELL_MODE_CHECK)
		row.set_text(0, autoload)
		row.set_checked(0, proposed[autoload])
		row.set_editable(0, true)
	autoloads.visible = not proposed.is_empty()
	_about_autoloads.visible = autoloads.visible
	menu_tick.button_pressed = true
	menu_tick.visible = not WholeGame.has_menu()
	popup_centered()


func _add_link(parent: Node, text: String, act: Callable) -> void:
	var link := LinkButton.new()
	link.text = text
	link.focus_mode = Control.FOCUS_ALL
	link.pressed.connect(act)
	parent.add_child(link)


func _accept() -> void:
	var saved: Dictionary[String, bool] = {}
	for row in autoloads.get_root().get_children():
		saved[row.get_text(0)] = row.is_checked(0)
	WholeGame.turn_on(saved)
	if menu_tick.button_pressed and not WholeGame.has_menu():
		WholeGame.add_menu(plugin)
	var error := ProjectSettings.save()
	if error == OK:
		var next := NEXT_WITH_MENU if WholeGame.has_menu() else NEXT_WITHOUT_MENU
		EditorInterface.get_editor_toaster().push_toast(DONE % next)
	else:
		push_error(
			(
				"WSRF: project.godot was not saved (%s). Make it writable, and accept again."
				% error_string(error)
			)
		)


## The editor keeps this in `.godot/`, so declining changes no file that a team shares.
func _note_answer() -> void:
	EditorInterface.get_editor_settings().set_project_metadata("wsrf", "greeted", true)


## Only text scenes are searched, since loading every scene would hold the editor up.
func _has_state_node(scene: String) -> bool:
	return (
		scene.ends_with(".tscn") and 'type="WsrfStateNode"' in FileAccess.get_file_as_string(scene)
	)
