@tool
extends WsrfTest
## The base of the editor's suites. Each test writes its own scenes, which are then deleted.

const Edits := preload("res://addons/wsrf/editor/edits.gd")
const Panels := preload("res://addons/wsrf/editor/panels.gd")
const Tools := preload("res://addons/wsrf/editor/tools.gd")

const MANIFEST_SETTING := "wsrf/manifest/path"
const DEFAULT_MANIFEST := "res://wsrf_manifest.tres"
const PRESETS := "res://addons/wsrf/presets/%s.tres"

## Begins the path of each file of this test. It is new each time, since the editor caches by path.
var stem := "res://scratch_%d_" % Time.get_ticks_usec()

var _settings_before := {}


func tidy() -> void:
	EditorInterface.stop_playing_scene()
	panels().project_dialog.hide()
	# The inspector does not keep a resource alive, and the editor crashes if it shows a freed one.
	EditorInterface.inspect_object(null)
	while EditorInterface.get_edited_scene_root() != null:
		await close()
	for setting: String in _settings_before:
		ProjectSettings.set_setting(setting, _settings_before[setting])
	ProjectSettings.set_setting(MANIFEST_SETTING, "")
	ProjectSettings.save()
	if FileAccess.file_exists(DEFAULT_MANIFEST):
		delete(DEFAULT_MANIFEST)
	for file in DirAccess.get_files_at("res://"):
		if file.begins_with("scratch_"):
			delete("res://" + file)
	await frames(2)


func panels() -> Panels:
	return tree.root.find_child("WsrfPanels", true, false)


func set_setting(setting: String, value: Variant) -> void:
	_settings_before.get_or_add(setting, ProjectSettings.get_setting(setting))
	ProjectSettings.set_setting(setting, value)
	ProjectSettings.save()


func write(file: String, text: String) -> String:
	FileAccess.open(stem + file, FileAccess.WRITE).store_string(text)
	EditorInterface.get_resource_filesystem().update_file(stem + file)
	return stem + file


func delete(path: String) -> void:
	DirAccess.remove_absolute(path)
	EditorInterface.get_resource_filesystem().update_file(path)


## Writes a scene as text, so that nothing is pinned. Each node is `[path, kind, properties]`, the
## root first. A kind is a class, a scene's path, or empty to change a node of an instance. A
## property's value that starts with `res://` is that resource.
func write_scene(file: String, nodes: Array, with_uid := true) -> String:
	var used: Array[String] = []
	var body := ""
	for node: Array in nodes:
		var path: String = node[0]
		var kind: String = node[1]
		body += '\n[node name="%s"' % path.get_file()
		if not is_same(node, nodes[0]):
			body += ' parent="%s"' % (path.get_base_dir() if "/" in path else ".")
		if kind.begins_with("res://"):
			body += " instance=" + _value_text(kind, used)
		elif not kind.is_empty():
			body += ' type="%s"' % kind
		body += "]\n"
		var properties: Dictionary = node[2] if node.size() > 2 else {}
		for property: String in properties:
			body += "%s = %s\n" % [property, _value_text(properties[property], used)]

	var uid := ' uid="%s"' % ResourceUID.id_to_text(ResourceUID.create_id()) if with_uid else ""
	var head := "[gd_scene format=3%s]\n\n" % uid
	for index in used.size():
		var type: String = {"gd": "Script", "tscn": "PackedScene"}.get(
			used[index].get_extension(), "Resource"
		)
		head += '[ext_resource type="%s" path="%s" id="%d"]\n' % [type, used[index], index + 1]
	return write(file, head + body)


## A scene whose root is an actor.
func write_actor(file: String, of_root := {}, of_state := {}) -> String:
	return write_scene(file, [["Rat", "Node3D", of_root], ["State", "WsrfStateNode", of_state]])


func write_level(nodes: Array, file := "level.tscn") -> String:
	return write_scene(file, [["Level", "Node3D"], ["WsrfLevel", "WsrfLevel"]] + nodes)


func open(path: String) -> Node:
	EditorInterface.open_scene_from_path(path)
	await frames(3)
	return EditorInterface.get_edited_scene_root()


func close() -> void:
	EditorInterface.close_scene()
	await frames(2)


## Returns the file's text.
func save() -> String:
	var path := EditorInterface.get_edited_scene_root().scene_file_path
	# Without a preview, which a headless editor cannot draw.
	EditorInterface.save_scene_as(path, false)
	await frames(2)
	return FileAccess.get_file_as_string(path)


func undo() -> void:
	await press(KEY_Z, true)


func redo() -> void:
	await press(KEY_Z, true, true)


func select(nodes: Array) -> void:
	EditorInterface.get_selection().clear()
	for node: Node in nodes:
		EditorInterface.get_selection().add_node(node)
	await frames(3)


## Presses keys in the scene dock, as in `press(KEY_D, true)` for Duplicate.
func press(key: Key, with_command := false, with_shift := false) -> void:
	var dock: Control = tree.root.find_children("*", "SceneTreeDock", true, false)[0]
	for list: Tree in dock.find_children("*", "Tree", true, false):
		if list.is_visible_in_tree():
			list.grab_focus()
	for pressed: bool in [true, false]:
		var event := InputEventKey.new()
		event.keycode = key
		event.pressed = pressed
		event.shift_pressed = with_shift
		event.command_or_control_autoremap = with_command
		tree.root.push_input(event)
	await frames(3)


## Chooses an item of Project > Tools > WSRF.
func choose_tool(title: String) -> void:
	for menu: PopupMenu in tree.root.find_children("*", "PopupMenu", true, false):
		for index in menu.item_count:
			if menu.get_item_text(index) == title:
				menu.index_pressed.emit(index)
				return
	check(false, "no menu has " + title)


## The controls in the inspector that have this script of the addon's.
func in_inspector(script_name: String) -> Array:
	var script := load("res://addons/wsrf/editor/%s.gd" % script_name)
	var all := EditorInterface.get_inspector().find_children("*", "Control", true, false)
	return all.filter(func(node: Node) -> bool: return node.get_script() == script)


func until(holds: Callable, what: String, limit := 30.0) -> bool:
	var deadline := Time.get_ticks_msec() + limit * 1000.0
	while not holds.call() and Time.get_ticks_msec() < deadline:
		await frames()
	return check(holds.call(), what)


## Each actor's Stable ID by its path, as a running game derives them from the saved file.
func ids_in_game(level: String, has_clash := false) -> Dictionary:
	var result := run_child("res://support/print_ids.gd", [level, has_clash])
	check_eq(result.exit_code, 0, result.output)
	return JSON.parse_string(result.output.get_slice("<ids>", 1))


## Runs this binary on a project, and returns its `exit_code` and `output`.
func run_godot(arguments: Array, project := "res://") -> Dictionary:
	var output := []
	var common := ["--headless", "--no-header", "--path", ProjectSettings.globalize_path(project)]
	var code := OS.execute(OS.get_executable_path(), common + arguments, output, true)
	return {"exit_code": code, "output": "".join(output)}


## Makes a project of the addon and these files, imports it, and returns its folder.
func import_project(name: String, files: Dictionary) -> String:
	var project := ProjectSettings.globalize_path("user://%s/" % name)
	_copy("res://addons/wsrf/", project + "addons/wsrf/")
	for file: String in files:
		FileAccess.open(project + file, FileAccess.WRITE).store_string(files[file])
	var result := run_godot(["--import"], project)
	check_eq(result.exit_code, 0)
	check(not "ERROR" in result.output and not "WARNING" in result.output, result.output)
	return project


func run_cli(command: String) -> Dictionary:
	return run_godot(["-s", "addons/wsrf/cli.gd", "--", command])


func _value_text(value: Variant, used: Array[String]) -> String:
	if not (value is String and value.begins_with("res://")):
		return var_to_str(value)
	if value not in used:
		used.append(value)
	return 'ExtResource("%d")' % (used.find(value) + 1)


func _copy(from: String, to: String) -> void:
	DirAccess.make_dir_recursive_absolute(to)
	for file in DirAccess.get_files_at(from):
		DirAccess.copy_absolute(from + file, to + file)
	for inner in DirAccess.get_directories_at(from):
		_copy(from + inner + "/", to + inner + "/")
