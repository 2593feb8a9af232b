extends SceneTree
## Compiles the scripts named after `--`, so that Godot logs what is wrong with them.


func _initialize() -> void:
	# Quitting during the editor's first scan would log errors of its own.
	await EditorInterface.get_resource_filesystem().filesystem_changed
	for path: String in OS.get_cmdline_user_args():
		load(path)
	print("compiled")
	quit()
