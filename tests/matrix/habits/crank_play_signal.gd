extends Node2D
## A crank that is busy with each turn until it has waited for a signal that its own timer leads to.

signal wound_up

const KIND := "npc"
const Kit := preload("parts/kit.gd")

var is_busy := false
var turns := 0


func turn():
	if is_busy:
		return
	is_busy = true
	$Timer.start()
	await wound_up
	turns += 1
	is_busy = false


func _on_timer_timeout():
	wound_up.emit()


static func build(actor):
	Kit.sprite(actor)
	Kit.timer(actor, "Timer", 0.5, "_on_timer_timeout", {"one_shot": true})


static func moves():
	var turn = func(actor, _level): actor.turn()
	return [turn, turn]
