extends StaticBody2D
## A totem whose rank setter heals the hero, and whose health is clamped to a later maximum.

const KIND := "prop"
const Kit := preload("parts/kit.gd")

var health := 5:
	set(value):
		health = clampi(value, 0, max_health)
var max_health := 5
var rank := 0:
	set(value):
		hero.health += (value - rank) * 2
		rank = value

@onready var hero = get_node("../Hero")


func upgrade():
	rank += 1
	max_health += 5
	health = max_health


static func build(actor):
	Kit.body(actor)


static func furnish(level, _actor):
	Kit.hero(level)


static func moves():
	var upgrade_it = func(actor, _level): actor.upgrade()
	return [upgrade_it, func(actor, _level): actor.health -= 2, upgrade_it]
