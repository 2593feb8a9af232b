@tool
extends EditorPlugin


func _ready() -> void:
	if "--editor-pass" in OS.get_cmdline_user_args():
		await EditorInterface.get_resource_filesystem().sources_changed
		add_child(load("res://support/editor_runner.gd").new())
