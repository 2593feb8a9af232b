extends Node2D
## An inventory of plain objects, each of which tells it when it has changed.

const KIND := "player"
const Kit := preload("parts/kit.gd")

var flasks: Array[Flask] = []


class Flask:
	extends RefCounted

	signal changed

	var sips := 2

	func drink():
		sips -= 1
		changed.emit()


func add_flask():
	var flask := Flask.new()
	flask.changed.connect(_refresh)
	flasks.append(flask)
	_refresh()


func _refresh():
	var total := 0
	for flask in flasks.duplicate():
		total += flask.sips
		if flask.sips == 0:
			flasks.erase(flask)
	$Label.text = "%d sips" % total


static func build(actor):
	Kit.label(actor)


static func moves():
	var find = func(actor, _level):
		actor.add_flask()
		actor.add_flask()
	var sip = func(actor, _level): actor.flasks[0].drink()
	return [find, sip, sip]
