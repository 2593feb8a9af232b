extends Node2D
## A crank that can be turned once its `_ready` has waited for a Timer.

const KIND := "player"
const SETS_UP_LATE := true
const Kit := preload("parts/kit.gd")

var is_oiled := false
var turns := 0


func _ready():
	$Timer.start()
	await $Timer.timeout
	is_oiled = true


func turn():
	if is_oiled:
		turns += 1


static func build(actor):
	Kit.sprite(actor)
	Kit.timer(actor, "Timer", 0.5, "", {"one_shot": true})


static func moves():
	var turn = func(actor, _level): actor.turn()
	return [turn, turn]
