extends Node2D
## A knight whose poison is an object of its own, which hurts him three times and then wears off.

const KIND := "enemy"
const Kit := preload("parts/kit.gd")

var health := 20
var effects := []


class Poison:
	func run(victim):
		victim.modulate = Color.GREEN
		for tick in 3:
			await victim.get_tree().create_timer(0.4).timeout
			victim.health -= 2
		victim.modulate = Color.WHITE
		victim.effects.erase(self)


func poison():
	effects.append(Poison.new())
	effects.back().run(self)


static func build(actor):
	Kit.sprite(actor)


static func moves():
	var poison = func(actor, _level): actor.poison()
	return [poison, poison]
