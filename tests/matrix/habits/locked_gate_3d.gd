extends Node3D
## A gate that spends one of the player's keys, and then swings open and shut.

const KIND := "door"
const Kit := preload("parts/kit.gd")

@export var locked := true

var is_open := false

@onready var game = get_node("/root/Game")
@onready var animator := $AnimationPlayer


func interact():
	if locked:
		if game.keys == 0:
			animator.play("rattle")
			return
		game.keys -= 1
		locked = false
		$Padlock.queue_free()
	is_open = not is_open
	if is_open:
		animator.play("swing")
	else:
		animator.play_backwards("swing")


static func build(actor):
	Kit.body(Kit.add(actor, AnimatableBody3D.new(), "Leaf"))
	Kit.mesh(actor, "Padlock", Color.GOLD)
	Kit.animation(actor, "RESET", 0.001, {"Leaf:rotation:y": [0.0]})
	Kit.animation(actor, "rattle", 0.3, {"Leaf:rotation:y": [0.0, 0.05, -0.05, 0.0]})
	Kit.animation(actor, "swing", 0.9, {"Leaf:rotation:y": [0.0, 1.6]})


static func moves():
	var push = func(actor, _level): actor.interact()
	return [push, func(actor, _level): actor.game.keys += 1, push, push]
