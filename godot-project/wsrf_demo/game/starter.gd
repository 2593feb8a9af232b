extends Node
## Does what a game leaves to its project settings, so that the demo runs in any project.
##
## Every scene that can be run has one. None of this outlasts the run.

const GAME := "res://wsrf_demo/game/game.tscn"
const STARTED := &"wsrf_demo_has_started"
## The editor keeps F8, F9 and F10 for itself while a game runs.
const KEYS: Dictionary[StringName, Array] = {
	&"move_left": [KEY_A, KEY_LEFT],
	&"move_right": [KEY_D, KEY_RIGHT],
	&"move_up": [KEY_W, KEY_UP],
	&"move_down": [KEY_S, KEY_DOWN],
	&"attack": [KEY_SPACE],
	&"use": [KEY_E],
	&"rest": [KEY_R],
	&"give_up": [KEY_K],
	&"save_game": [KEY_F5],
	&"load_game": [KEY_L],
	&"take_checkpoint": [KEY_C],
	&"restore_checkpoint": [KEY_B],
	&"undo": [KEY_U],
	&"new_game": [KEY_N],
	&"go_to_title": [KEY_T],
}


func _enter_tree() -> void:
	var window := get_tree().root
	if window.has_meta(STARTED):
		return
	window.set_meta(STARTED, true)
	_bind_keys()
	window.content_scale_size = Vector2i(1280, 720)
	window.content_scale_mode = Window.CONTENT_SCALE_MODE_CANVAS_ITEMS
	window.content_scale_aspect = Window.CONTENT_SCALE_ASPECT_KEEP
	window.content_scale_stretch = Window.CONTENT_SCALE_STRETCH_FRACTIONAL
	window.content_scale_factor = 1.0
	window.msaa_3d = Viewport.MSAA_4X
	RenderingServer.set_default_clear_color(Color(0.055, 0.06, 0.09))
	# In a game of your own, this scene would be an autoload.
	var game: PackedScene = load(GAME)
	window.add_child.call_deferred(game.instantiate())


func _bind_keys() -> void:
	for action in KEYS:
		if InputMap.has_action(action):
			InputMap.erase_action(action)
		InputMap.add_action(action)
		for key: Key in KEYS[action]:
			var event := InputEventKey.new()
			event.physical_keycode = key
			InputMap.action_add_event(action, event)
