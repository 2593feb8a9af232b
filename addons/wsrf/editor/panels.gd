@tool
extends Node
## Adds WSRF's panels and menus to the editor. The native plugin makes this its child.

const CheckDialog := preload("../check/dialog.gd")
const Debugger := preload("debugger/debugger.gd")
const Greeting := preload("greeting/greeting.gd")
const Inspector := preload("inspector.gd")
const Links := preload("links.gd")
const ProjectDialog := preload("project_dialog.gd")
const ProposalDialog := preload("proposals/proposal_dialog.gd")
const RegionDialog := preload("region_dialog.gd")
const SceneMenu := preload("scene_menu.gd")
const SceneWatch := preload("scene_watch.gd")

const TOOLS_MENU := "WSRF"

var check_dialog := CheckDialog.new()
var project_dialog := ProjectDialog.new()
var region_dialog := RegionDialog.new()
var proposal_dialog := ProposalDialog.new()
var greeting := Greeting.new()
var links := Links.new()
var scene_menu := SceneMenu.new(region_dialog, proposal_dialog)
var debugger := Debugger.new()

var _inspector := Inspector.new()
var _watch := SceneWatch.new()


func _init() -> void:
	name = "WsrfPanels"
	for dialog: Node in [check_dialog, project_dialog, region_dialog, proposal_dialog, greeting]:
		add_child(dialog)
	add_child(links)
	add_child(_watch)
	project_dialog.manifest_rebuilt.connect(_watch.refresh_soon)


func _enter_tree() -> void:
	var plugin: EditorPlugin = get_parent()
	plugin.add_inspector_plugin(_inspector)
	plugin.add_dock(debugger.dock)
	plugin.add_debugger_plugin(debugger)
	plugin.add_context_menu_plugin(EditorContextMenuPlugin.CONTEXT_SLOT_SCENE_TREE, scene_menu)
	_watch.follow(plugin)
	greeting.plugin = plugin

	var menu := PopupMenu.new()
	var actions: Dictionary[String, Callable] = {
		"Open the Guide": links.open_guide,
		"Run the Demo": links.run_demo,
		"Save the Whole Game...": greeting.open,
		"Propose Presets...": proposal_dialog.propose,
		"Check Saving": check_dialog.open,
		"Validate Project": project_dialog.validate,
		"Rebuild Manifest": project_dialog.rebuild_manifest,
	}
	for title in actions:
		menu.add_item(title)
	menu.index_pressed.connect(func(index: int) -> void: actions.values()[index].call())
	plugin.add_tool_submenu_item(TOOLS_MENU, menu)


func _exit_tree() -> void:
	var plugin: EditorPlugin = get_parent()
	plugin.remove_tool_menu_item(TOOLS_MENU)
	plugin.remove_context_menu_plugin(scene_menu)
	plugin.remove_debugger_plugin(debugger)
	plugin.remove_dock(debugger.dock)
	debugger.dock.queue_free()
	plugin.remove_inspector_plugin(_inspector)
