extends Node
## Its children are the states.

var current: Node


func _ready() -> void:
	change_to(&"Idle")


func change_to(state: StringName) -> void:
	if current != null:
		current.is_active = false
	current = get_node(NodePath(state))
	current.is_active = true
