@tool
extends EditorContextMenuPlugin
## WSRF's entries in the scene dock's context menu.

const Edits := preload("edits.gd")
const Look := preload("look.gd")
const Presets := preload("presets.gd")
const RegionDialog := preload("region_dialog.gd")

var _region_dialog: RegionDialog


func _init(region_dialog: RegionDialog = null) -> void:
	_region_dialog = region_dialog


func _popup_menu(_paths: PackedStringArray) -> void:
	var nodes := EditorInterface.get_selection().get_selected_nodes()
	if nodes.any(Edits.can_take_policy):
		add_context_submenu_item("Make Resettable", preset_menu(nodes), _icon("state_node"))
	if not nodes.is_empty():
		add_context_menu_item("Assign Region...", _region_dialog.ask, Look.icon(&"Groups"))
	if nodes.any(Edits.can_become_level):
		add_context_menu_item("Mark as Level", _mark_as_level, _icon("level"))


## The editor frees it when the menu closes.
func preset_menu(nodes: Array[Node]) -> PopupMenu:
	var menu := PopupMenu.new()
	var policies := Presets.fill(menu)
	menu.index_pressed.connect(
		func(index: int) -> void: Edits.make_resettable(nodes, policies[index])
	)
	return menu


func _mark_as_level(nodes: Array) -> void:
	Edits.mark_as_level(nodes)


func _icon(name: String) -> Texture2D:
	return load("res://addons/wsrf/icons/%s.svg" % name)
