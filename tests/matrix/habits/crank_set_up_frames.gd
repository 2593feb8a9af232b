extends Node2D
## A crank that can be turned once its `_ready` has waited for a few frames of each kind.

const KIND := "player"
const SETS_UP_LATE := true
const Kit := preload("parts/kit.gd")

var is_oiled := false
var turns := 0


func _ready():
	for i in 3:
		await get_tree().process_frame
		await get_tree().physics_frame
	is_oiled = true


func turn():
	if is_oiled:
		turns += 1


static func build(actor):
	Kit.sprite(actor)


static func moves():
	var turn = func(actor, _level): actor.turn()
	return [turn, turn]
