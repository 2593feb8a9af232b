extends Node2D
## A crank that can be turned once its `_ready` has waited for an animation.

const KIND := "player"
const SETS_UP_LATE := true
const Kit := preload("parts/kit.gd")

var is_oiled := false
var turns := 0


func _ready():
	$AnimationPlayer.play("turn")
	await $AnimationPlayer.animation_finished
	is_oiled = true


func turn():
	if is_oiled:
		turns += 1


static func build(actor):
	Kit.sprite(actor)
	Kit.animation(actor, "turn", 0.5, {"Sprite:rotation": [0.0, 1.0]})


static func moves():
	var turn = func(actor, _level): actor.turn()
	return [turn, turn]
