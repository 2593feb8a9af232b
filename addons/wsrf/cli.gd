extends SceneTree
## The editor's project tools, for continuous integration. Import the project first.
## [codeblock]
## godot --headless -s addons/wsrf/cli.gd -- validate
## godot --headless -s addons/wsrf/cli.gd -- manifest
## godot --headless -s addons/wsrf/cli.gd -- check levels/cave.tscn
## godot --headless --no-header -s addons/wsrf/cli.gd -- dump user://slot1.save
## [/codeblock]
## Exits with 0 if all is well, 1 if there is a finding or a failure, and 2 if misused.

const CheckCommand := preload("check/command.gd")
const Tools := preload("editor/tools.gd")

var _line := " ".join(OS.get_cmdline_user_args()).strip_edges()
var _command := _line.get_slice(" ", 0)


func _init() -> void:
	if _command.to_lower() == "check":
		CheckCommand.keep_autoloads_out()


func _initialize() -> void:
	if not ClassDB.class_exists(Tools.NATIVE):
		printerr("WSRF: the extension is not loaded. Run `godot --headless --import` first.")
		quit(2)
		return
	var argument := _line.trim_prefix(_command).strip_edges()
	match [_command.to_lower(), argument.is_empty()]:
		["validate", true]:
			quit(_validate())
		["manifest", true]:
			quit(_manifest())
		["check", _]:
			var check := CheckCommand.new()
			quit(await check.run(argument))
		["dump", false]:
			quit(_dump(argument))
		_:
			var fix := "Pass `-- validate`, `-- manifest`, `-- check <scene>` or `-- dump <save>`."
			printerr('WSRF: "%s" is not a command. %s' % [_line, fix])
			quit(2)


func _validate() -> int:
	var scenes := Tools.scenes()
	var findings: Array[Dictionary] = []
	for scene in scenes:
		findings.append_array(Tools.validate_scene(scene))
	findings.append_array(Tools.validate_manifest())
	for finding in findings:
		var line := "%s: %s: %s" % [finding.file, finding.node, finding.message]
		print(line.replace("\n", " "))
	print("WSRF: ", Tools.summary(findings.size(), scenes.size()))
	return 0 if findings.is_empty() else 1


func _manifest() -> int:
	var outcome := Tools.rebuild_manifest()
	if not outcome.ok:
		printerr("WSRF: ", outcome.message)
		return 1
	print("WSRF: ", outcome.message)
	return 0


func _dump(path: String) -> int:
	# Godot has made the project's folder the working one, so a relative path starts there.
	var is_in_project := path.is_relative_path() or path.begins_with("res://")
	var outcome := Tools.dump_save(
		(
			ProjectSettings.globalize_path("res://" + path.trim_prefix("res://"))
			if is_in_project
			else path
		)
	)
	if not outcome.ok:
		printerr("WSRF: ", outcome.message)
		return 1
	print(outcome.message)
	return 0
