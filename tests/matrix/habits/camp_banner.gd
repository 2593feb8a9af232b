extends Node2D
## The banner of a camp whose minions are spawned by the script of the level.

const KIND := "prop"
const Kit := preload("parts/kit.gd")
const LEVEL_SCRIPT := preload("parts/camp.gd")


func lower():
	$Sprite.position.y += 8


static func build(actor):
	Kit.sprite(actor)


static func moves():
	var kill = func(_actor, level):
		if not level.minions.is_empty():
			level.minions.front().take_damage(2)
	var hurt = func(_actor, level):
		if not level.minions.is_empty():
			level.minions.back().take_damage(1)
	return [kill, hurt]
