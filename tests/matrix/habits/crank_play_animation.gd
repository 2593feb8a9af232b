extends Node2D
## A crank that is busy with each turn until it has waited for an animation.

const KIND := "npc"
const Kit := preload("parts/kit.gd")

var is_busy := false
var turns := 0


func turn():
	if is_busy:
		return
	is_busy = true
	$AnimationPlayer.play("turn")
	await $AnimationPlayer.animation_finished
	turns += 1
	is_busy = false


static func build(actor):
	Kit.sprite(actor)
	Kit.animation(actor, "turn", 0.5, {"Sprite:rotation": [0.0, 1.0]})


static func moves():
	var turn = func(actor, _level): actor.turn()
	return [turn, turn]
