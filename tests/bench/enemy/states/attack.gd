extends "state.gd"

@export var hitbox: Node
@export var lunge_pace := 2.0


func update(delta: float) -> Node:
	enemy.walk(lunge_pace)
	var following := super(delta)
	hitbox.monitoring = following == null
	return following
