@tool
extends Node
## As an autoload in the editor, compiles the scripts named after `--`, so that Godot logs what is
## wrong with them.


func _ready() -> void:
	await EditorInterface.get_resource_filesystem().filesystem_changed
	for path: String in OS.get_cmdline_user_args():
		load(path)
	print("compiled")
