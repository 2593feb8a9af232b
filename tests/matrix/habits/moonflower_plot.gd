extends Node2D
## A plot that listens for nightfall from sowing to harvest, and for one alarm that tramples it.

const KIND := "prop"
const Kit := preload("parts/kit.gd")

var growth := 0
var tramplings := 0

@onready var game = get_node("/root/Game")


func sow(rate):
	game.night_fell.connect(_on_night_fell.bind(rate))
	game.alarm_raised.connect(_on_alarm_raised, CONNECT_ONE_SHOT)


func harvest():
	game.night_fell.disconnect(_on_night_fell)
	game.add_score(growth - tramplings)
	growth = 0


func _on_night_fell(rate):
	growth += rate


func _on_alarm_raised():
	tramplings += 1


static func build(actor):
	Kit.sprite(actor)


static func moves():
	var pass_night = func(actor, _level):
		actor.game.night_fell.emit()
		actor.game.alarm_raised.emit()
	var reap = func(actor, level):
		actor.harvest()
		pass_night.call(actor, level)
	return [func(actor, _level): actor.sow(3), pass_night, reap]
