extends Node2D
## A vendor who rolls his cart in as the level starts, and whom the player can push on from there.

const KIND := "npc"
const SETS_UP_LATE := true
const Kit := preload("parts/kit.gd")


func _ready():
	await create_tween().tween_property(self, "position:x", 40.0, 0.1).finished
	$Label.text = "Apples!"


func push():
	position.x += 25
	$Label.text = "Mind the cart"


static func build(actor):
	Kit.label(actor)


static func moves():
	var push_him = func(actor, _level): actor.push()
	return [push_him, push_him]
