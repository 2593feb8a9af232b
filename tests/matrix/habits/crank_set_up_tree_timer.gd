extends Node2D
## A crank that can be turned once its `_ready` has waited for a timer of the scene tree.

const KIND := "player"
const SETS_UP_LATE := true
const Kit := preload("parts/kit.gd")

var is_oiled := false
var turns := 0


func _ready():
	await get_tree().create_timer(0.5).timeout
	is_oiled = true


func turn():
	if is_oiled:
		turns += 1


static func build(actor):
	Kit.sprite(actor)


static func moves():
	var turn = func(actor, _level): actor.turn()
	return [turn, turn]
