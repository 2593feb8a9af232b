extends "state.gd"

@export var knockback_pace := -1.5


func update(delta: float) -> Node:
	enemy.walk(knockback_pace)
	return super(delta)


func _on_enemy_damaged(_amount: int) -> void:
	requested.emit()
