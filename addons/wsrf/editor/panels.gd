@tool
extends Node
## Adds WSRF's panels and menus to the editor. The native plugin makes this its child.

const CheckDialog := preload("../check/dialog.gd")
const Debugger := preload("debugger/debugger.gd")
const Inspector := preload("inspector.gd")
const ProjectDialog := preload("project_dialog.gd")
const RegionDialog := preload("region_dialog.gd")
const SceneMenu := preload("scene_menu.gd")
const SceneWatch := preload("scene_watch.gd")

const TOOLS_MENU := "WSRF"

var check_dialog := CheckDialog.new()
var project_dialog := ProjectDialog.new()
var region_dialog := RegionDialog.new()
var scene_menu := SceneMenu.new(region_dialog)
var debugger := Debugger.new()

var _inspector := Inspector.new()
var _watch := SceneWatch.new()


func _init() -> void:
	name = "WsrfPanels"
	for child: Node in [project_dialog, region_dialog, _watch]:
		add_child(child)
	add_child(check_dialog)
	project_dialog.manifest_rebuilt.connect(_watch.refresh_soon)


func _enter_tree() -> void:
	var plugin: EditorPlugin = get_parent()
	plugin.add_inspector_plugin(_inspector)
	plugin.add_debugger_plugin(debugger)
	plugin.add_context_menu_plugin(EditorContextMenuPlugin.CONTEXT_SLOT_SCENE_TREE, scene_menu)
	_watch.follow(plugin)

	var menu := PopupMenu.new()
	var actions: Array[Callable] = [project_dialog.validate, project_dialog.rebuild_manifest]
	menu.add_item("Validate Project")
	menu.add_item("Rebuild Manifest")
	menu.add_item("Check Saving")
	actions.append(check_dialog.open)
	menu.index_pressed.connect(func(index: int) -> void: actions[index].call())
	plugin.add_tool_submenu_item(TOOLS_MENU, menu)


func _exit_tree() -> void:
	var plugin: EditorPlugin = get_parent()
	plugin.remove_tool_menu_item(TOOLS_MENU)
	plugin.remove_context_menu_plugin(scene_menu)
	plugin.remove_debugger_plugin(debugger)
	plugin.remove_inspector_plugin(_inspector)
