extends Node2D
## A bag that makes each item from the script that has the item's name.

const KIND := "player"
const Kit := preload("parts/kit.gd")

var items := []
var health := 3


func add_item(item_name):
	items.append(load("res://matrix/habits/parts/%s.gd" % item_name).new())


func use_first():
	items[0].use(self)
	if items[0].doses == 0:
		items.pop_front()


static func build(actor):
	Kit.sprite(actor)


static func moves():
	var use = func(actor, _level): actor.use_first()
	return [func(actor, _level): actor.add_item("tonic"), use, use]
