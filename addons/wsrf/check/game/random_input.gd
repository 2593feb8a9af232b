extends RefCounted
## Presses and releases a game's actions at random.

const SECONDS_PER_CHOICE := 1.0 / 6.0

var _dice := RandomNumberGenerator.new()
## How much of the time each action is down. If all were alike, left and right would cancel out,
## and the player would get nowhere.
var _shares: Dictionary[StringName, float] = {}


func _init(actions: Array, dice: int) -> void:
	_dice.seed = hash(dice)
	for action: StringName in actions:
		_shares[action] = lerpf(0.1, 0.9, _dice.randf() ** 2)


func choose() -> void:
	for action in _shares:
		if _dice.randf() < 0.5:
			_set_pressed(action, _dice.randf() < _shares[action])


func release_all() -> void:
	for action in _shares:
		_set_pressed(action, false)


## An event reaches both the scripts that poll `Input` and those that have `_input`.
static func _set_pressed(action: StringName, is_pressed: bool) -> void:
	if Input.is_action_pressed(action) != is_pressed:
		var event := InputEventAction.new()
		event.action = action
		event.pressed = is_pressed
		Input.parse_input_event(event)
