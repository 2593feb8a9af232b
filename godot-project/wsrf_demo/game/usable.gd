extends Node
## Goes on an [Area3D] or an [Area2D]: a player who stands in it can press a key to use it.

## The player pressed the key.
signal used

## What the key would do, as shown on screen. While it is empty, nothing can be done.
@export var prompt := ""
## The input action that uses it.
@export var action := &"use"


func _init() -> void:
	add_to_group(&"usable")


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(action) and is_in_reach():
		get_viewport().set_input_as_handled()
		used.emit()


## Whether the player could use it now.
func is_in_reach() -> bool:
	return not prompt.is_empty() and call(&"has_overlapping_bodies")
