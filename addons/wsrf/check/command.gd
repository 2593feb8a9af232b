extends RefCounted
## `cli.gd -- check`: runs Check Saving, and prints its progress and its findings.

const Check := preload("check.gd")
const Options := preload("options.gd")

var _step := ""


## Call this before Godot starts the autoloads. In this process they would have the player's real
## `user://`, and an autosave could overwrite it. The project's file is not changed.
static func keep_autoloads_out() -> void:
	for setting in ProjectSettings.get_property_list():
		if (setting.name as String).begins_with("autoload/"):
			ProjectSettings.set_setting(setting.name, null)


## Takes a line such as `cave.tscn --rounds=5`, and returns the exit code.
func run(line: String) -> int:
	var options := Options.new(_split(line))
	if options.error:
		printerr("WSRF: ", options.error)
		return 2
	print("WSRF: checking %s, pressing %s." % [options.scene, ", ".join(options.actions)])
	# This process only waits, and should leave the processor to the game.
	Engine.max_fps = 30
	var check := Check.new(options)
	check.progressed.connect(_on_progressed)
	await check.run()

	for remark in check.remarks:
		print("Note: ", remark.replace("\n", " "))
	var findings := check.findings.list()
	for index in findings.size():
		var finding := findings[index]
		print("%s: %s" % [finding.node, finding.text])
		if index + 1 == findings.size() or findings[index + 1].fix != finding.fix:
			print("    Likely fix: ", finding.fix)
	if check.failure:
		if check.output:
			printerr(check.output.indent("    "))
		printerr("WSRF: ", check.failure)
		return 1
	print("WSRF: ", check.summary())
	return 0 if findings.is_empty() else 1


func _on_progressed(step: String, _share: float) -> void:
	if step != _step:
		_step = step
		print(step)


## A path may have spaces, so only ` --` ends it. An option's value follows `=` or a space.
static func _split(line: String) -> Dictionary[String, String]:
	var parts := (" " + line).split(" --")
	var typed: Dictionary[String, String] = {"scene": parts[0]}
	for part in parts.slice(1):
		var name := part.get_slice("=", 0).get_slice(" ", 0)
		var value := part.trim_prefix(name).strip_edges().trim_prefix("=")
		name = name.to_lower()
		var is_list := name in ["press", "ignore"]
		typed[name] = "%s,%s" % [typed.get(name, ""), value] if is_list else value
	return typed
