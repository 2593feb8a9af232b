@tool
extends ConfirmationDialog
## Tells a project that has the first defaults what the second ones bring, once.

const Look := preload("look.gd")
const Tools := preload("tools.gd")

## Where the editor remembers, for this project, that the notice has been read.
const SECTION := "wsrf"
const KEY := "has_read_defaults_2_notice"
const TEXT := """This project uses version 1 of WSRF's defaults, so it works as it always has. \
With version 2:

• Script objects, references and connections are restored and saved.
• So are texts, bars, tiles, cameras and most other properties of nodes.
• Tweens and awaited animations finish before a reset or a scene change.
• Nodes that an actor adds, and actors that it spawns, reset and return with it.
• A run from the editor warns of state that was left out.

Saves keep working, but play your game after you switch: code that worked around the old limits \
may now do its work twice. The project setting is wsrf/compatibility/defaults."""


func _init() -> void:
	title = "WSRF Has New Defaults"
	ok_button_text = "Use Version 2"
	cancel_button_text = "Keep Version 1"
	exclusive = false
	var text := Look.paragraph(self, TEXT)
	text.custom_minimum_size.x = Look.scaled(620)
	# Wrapped text is tall until it has its width, and a window does not shrink by itself.
	text.minimum_size_changed.connect(reset_size, CONNECT_DEFERRED)
	confirmed.connect(Tools.use_latest_defaults)
	# It counts only when answered, because an import or an export also opens the editor.
	confirmed.connect(_remember)
	canceled.connect(_remember)


func show_if_due() -> void:
	var settings := EditorInterface.get_editor_settings()
	if not Tools.has_latest_defaults() and not settings.get_project_metadata(SECTION, KEY, false):
		popup_centered()
		# Enter, meant for something else, must not change how the game behaves.
		get_cancel_button().grab_focus()


func _remember() -> void:
	EditorInterface.get_editor_settings().set_project_metadata(SECTION, KEY, true)
