@tool
extends EditorContextMenuPlugin
## WSRF's entries in the scene dock's context menu.

const Edits := preload("edits.gd")
const Look := preload("look.gd")
const Presets := preload("presets.gd")
const ProposalDialog := preload("proposals/proposal_dialog.gd")
const RegionDialog := preload("region_dialog.gd")

var _region_dialog: RegionDialog
var _proposal_dialog: ProposalDialog


func _init(region_dialog: RegionDialog = null, proposal_dialog: ProposalDialog = null) -> void:
	_proposal_dialog = proposal_dialog
	_region_dialog = region_dialog


func _popup_menu(_paths: PackedStringArray) -> void:
	var nodes := EditorInterface.get_selection().get_selected_nodes()
	if nodes.any(Edits.can_take_policy):
		var kept := preset_menu(nodes, Presets.KEPT_MODES)
		add_context_submenu_item("Keep in Saves", kept, Look.icon(&"Save"))
		var reset := preset_menu(nodes, Presets.RESET_MODES)
		add_context_submenu_item("Bring Back at a Reset", reset, _icon("state_node"))
	if EditorInterface.get_edited_scene_root() in nodes:
		var propose := _proposal_dialog.propose.unbind(1)
		add_context_menu_item("Propose Presets...", propose, _icon("policy"))
	if not nodes.is_empty():
		add_context_menu_item("Assign Region...", _region_dialog.ask, Look.icon(&"Groups"))
	if nodes.any(Edits.can_become_level):
		add_context_menu_item("Remember as a Level", _mark_as_level, _icon("level"))


## The editor frees it when the menu closes.
func preset_menu(nodes: Array[Node], modes: Array[int]) -> PopupMenu:
	var menu := PopupMenu.new()
	var policies := Presets.fill(menu, modes)
	menu.index_pressed.connect(func(index: int) -> void: Edits.give_preset(nodes, policies[index]))
	return menu


func _mark_as_level(nodes: Array) -> void:
	Edits.mark_as_level(nodes)


func _icon(name: String) -> Texture2D:
	return load("res://addons/wsrf/icons/%s.svg" % name)
