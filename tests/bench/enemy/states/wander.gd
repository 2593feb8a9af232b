extends "state.gd"

@export var chase: Node
@export var pace := 0.5


func update(delta: float) -> Node:
	enemy.turn(delta)
	enemy.walk(pace)
	return chase if enemy.is_alert else super(delta)


func _on_turn_timer_timeout() -> void:
	enemy.turn(PI)
