extends Node

var day := 0

var _regrows_on: Dictionary[String, int] = {}


func fell(tree: Node) -> void:
	_regrows_on[WorldStateSubsystem.get_stable_id(tree)] = day + 3
	tree.queue_free()


func sleep() -> void:
	day += 1
	for id: String in _regrows_on.keys():
		if _regrows_on[id] <= day:
			_regrows_on.erase(id)
			WorldStateSubsystem.reset_actor(id)
