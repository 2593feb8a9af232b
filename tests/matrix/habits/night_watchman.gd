extends Node2D
## A watchman who lights a lantern when the level sends him out, and swings it three times.

const KIND := "npc"
const SETS_UP_LATE := true
const Kit := preload("parts/kit.gd")
const LEVEL_SCRIPT := preload("parts/night_street.gd")

var bribes := 0


func walk_round():
	var lantern = Node2D.new()
	lantern.name = "Lantern"
	add_child(lantern)
	for swing in 3:
		await get_tree().create_timer(0.1).timeout
		lantern.position.x += 4


func bribe():
	bribes += 1
	$Label.text = "I saw nothing"
	if bribes == 2:
		queue_free()


static func build(actor):
	Kit.label(actor)


static func moves():
	var bribe_him = func(actor, _level): actor.bribe()
	return [bribe_him, bribe_him]
