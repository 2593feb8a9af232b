extends Node2D
## A crier whom the level hands the day's news, and who reads it out line by line.

const KIND := "npc"
const SETS_UP_LATE := true
const Kit := preload("parts/kit.gd")
const LEVEL_SCRIPT := preload("parts/market_square.gd")

var lines_read := 0
var tomatoes := 0


func read_out(news):
	while news:
		$Label.text += news.pop_front()
		lines_read += 1
		await get_tree().create_timer(0.1).timeout


func pelt():
	tomatoes += 1
	if tomatoes == 2:
		queue_free()


static func build(actor):
	Kit.label(actor)


static func moves():
	var pelt = func(actor, _level): actor.pelt()
	return [pelt, pelt]
