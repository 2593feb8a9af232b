extends Node
## The level's event bus. Every enemy listens to it, and reports its death to it.

signal alarm_raised(intruder: Node)

const GROUP := &"events"

var score := 0


func _enter_tree() -> void:
	add_to_group(GROUP)


func add_score(points: int) -> void:
	score += points
