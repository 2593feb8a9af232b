@tool
extends AcceptDialog
## Opens the guide and runs the demo, or says where to get them.

const GUIDE := "res://addons/wsrf/manual/docs/guide.md"
const DEMO := "res://wsrf_demo/ui/title.tscn"


func _init() -> void:
	title = "WSRF"


func open_guide() -> void:
	var path := ProjectSettings.globalize_path(GUIDE)
	if not FileAccess.file_exists(GUIDE):
		_say("The guide is not at %s.\nUnpack addons/wsrf/manual/ from WSRF's zip." % GUIDE)
	elif OS.shell_open(path) != OK:
		_say("No program here opens Markdown files. The guide is plain text, at\n" + path)


func run_demo() -> void:
	if FileAccess.file_exists(DEMO):
		EditorInterface.play_custom_scene(DEMO)
	else:
		_say("The demo is not at %s.\nUnpack wsrf_demo/ from WSRF's zip into the project." % DEMO)


func _say(text: String) -> void:
	dialog_text = text
	popup_centered()
