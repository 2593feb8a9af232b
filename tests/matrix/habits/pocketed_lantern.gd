extends Area2D
## A lantern that leaves the tree when it is picked up, and waits in the hero's array.

const KIND := "pickup"
const Kit := preload("parts/kit.gd")
const Collector := preload("parts/collector.gd")

var oil := 3


func pick_up(hero):
	oil -= 1
	hero.belongings.append(self)
	get_parent().remove_child(self)


static func build(actor):
	Kit.body(actor)


static func furnish(level, _actor):
	Kit.body(Kit.add(level, Collector.new(), "Hero", {"position": Vector2(200, 0)}))


static func moves():
	var take = func(actor, level): actor.pick_up(level.get_node("Hero"))
	var drop = func(_actor, level): level.get_node("Hero").drop()
	return [take, drop]
