extends Button
## One press of a [WsrfSaveMenu]'s shortcut, which the game gets the first chance to answer.
##
## If the game does nothing, this opens the menu. If the game pauses, as for a pause menu of its
## own, this shows as a button that leads to the menu, until that pause ends.

## The game has not marked the event as handled.
var is_unhandled := false
var is_from_gamepad := false
var can_save := true
var open: Callable
var close: Callable

var _was_paused: bool
var _scene: Node
var _has_opened := false
var _process_frame := Engine.get_process_frames()
var _physics_frame := Engine.get_physics_frames()


func _ready() -> void:
	_was_paused = get_tree().paused
	_scene = get_tree().current_scene


func _process(_delta: float) -> void:
	if visible:
		if not get_tree().paused:
			_end_with_the_pause()
	elif _game_has_had_its_turn():
		_decide()


func _pressed() -> void:
	_has_opened = true
	open.call()


## A game that polls its input may do that in either kind of frame.
func _game_has_had_its_turn() -> bool:
	return (
		Engine.get_process_frames() > _process_frame
		and Engine.get_physics_frames() > _physics_frame
	)


func _decide() -> void:
	var is_paused := get_tree().paused
	if is_paused and not _was_paused:
		_offer()
		return
	_leave()
	var is_same_scene := is_same(_scene, (Engine.get_main_loop() as SceneTree).current_scene)
	if is_unhandled and is_paused == _was_paused and is_same_scene:
		open.call()


## The focus stays in the game's own menu, so the button has a key of its own.
func _offer() -> void:
	var key := atr("Select") if is_from_gamepad else "F5"
	text = "%s (%s)" % [atr("Save or load" if can_save else "Load"), key]
	show()
	var margin := floori(get_theme_font_size(&"font_size") / 2.0)
	set_anchors_and_offsets_preset(PRESET_BOTTOM_RIGHT, PRESET_MODE_MINSIZE, margin)


## The game may take the key that should have closed the menu, and must not run on behind it.
func _end_with_the_pause() -> void:
	_leave()
	if _has_opened:
		close.call()


func _leave() -> void:
	get_parent().remove_child(self)
	queue_free()
