extends Node
## Drops the same loot after every reset, and goes on where it was after a load.

var _dice := RandomNumberGenerator.new()


func roll() -> int:
	return _dice.randi_range(1, 100)


func _wsrf_capture_state() -> Dictionary:
	return {"dice": _dice.state}


func _wsrf_restore_state(state: Dictionary) -> String:
	if state.get("dice") is not int:
		return "its state has no dice"
	_dice.state = state["dice"]
	return ""
