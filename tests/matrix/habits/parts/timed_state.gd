extends Node
## A state that moves its owner for a while, and then names the next state.

signal finished(next_state)

@export var speed := 0.0
@export var duration := 1.0
@export var next := ""
@export var tint := Color.WHITE

var elapsed := 0.0


func enter():
	elapsed = 0.0
	owner.modulate = tint
	owner.velocity.x = speed


func update(delta):
	owner.move_and_slide()
	elapsed += delta
	if elapsed > duration:
		finished.emit(next)
