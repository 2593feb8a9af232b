extends CharacterBody2D
## A player whose inventory is a resource file that a constant preloads.

const KIND := "player"
const Kit := preload("parts/kit.gd")
const INVENTORY := preload("parts/basket.tres")


func _ready():
	INVENTORY.changed.connect(_refresh)
	INVENTORY.clear()


func gather(item):
	INVENTORY.add(item)


func _refresh():
	$Label.text = ", ".join(INVENTORY.items)


static func build(actor):
	Kit.body(actor)
	Kit.label(actor)


static func moves():
	return [
		func(actor, _level): actor.gather("berry"),
		func(actor, _level): actor.gather("mushroom"),
	]
