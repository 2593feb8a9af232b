extends "state.gd"

@export var attack: Node
@export var pace := 1.0


func update(delta: float) -> Node:
	enemy.face(enemy.target)
	enemy.walk(pace)
	return attack if enemy.can_reach(enemy.target) else super(delta)
