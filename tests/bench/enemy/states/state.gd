extends Node
## The base of the states, which serve the enemy in 2D and the one in 3D.

## A state emits this to interrupt the one that is running.
signal requested

@export var animation_name := &"walk"
@export var duration := 1.0
@export var next: Node

var enemy: Node
var time_left := 0.0


func enter() -> void:
	time_left = duration
	enemy.animation.play(animation_name)


## Returns the state to change to, or null to stay in this one.
func update(delta: float) -> Node:
	time_left -= delta
	return next if time_left <= 0.0 else null
