extends Node2D
## A crank that is busy with each turn until it has waited for a sound.

const KIND := "npc"
const Kit := preload("parts/kit.gd")

var is_busy := false
var turns := 0


func turn():
	if is_busy:
		return
	is_busy = true
	$Sound.play()
	await $Sound.finished
	turns += 1
	is_busy = false


static func build(actor):
	Kit.sound(actor, "Sound", 0.5)


static func moves():
	var turn = func(actor, _level): actor.turn()
	return [turn, turn]
