extends "state.gd"

@export var chase: Node


func update(delta: float) -> Node:
	return chase if enemy.is_alert else super(delta)
