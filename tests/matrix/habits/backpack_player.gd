extends CharacterBody2D
## A player with a dictionary for a backpack, whose list is rebuilt after every change.

signal backpack_changed

const KIND := "player"
const Kit := preload("parts/kit.gd")

var backpack := {"apple": {"count": 1, "heals": 2}}
var health := 5


func _ready():
	backpack_changed.connect(_rebuild_list)
	_rebuild_list()


func add_item(id, heals):
	backpack.get_or_add(id, {"count": 0, "heals": heals}).count += 1
	backpack_changed.emit()


func eat(id):
	health += backpack[id].heals
	backpack[id].count -= 1
	if backpack[id].count == 0:
		backpack.erase(id)
	backpack_changed.emit()


func _rebuild_list():
	for row in $UI/List.get_children():
		row.queue_free()
	for id in backpack:
		var row := Button.new()
		row.text = "%s x%d" % [id, backpack[id].count]
		row.pressed.connect(eat.bind(id))
		$UI/List.add_child(row)


static func build(actor):
	Kit.body(actor)
	Kit.add(Kit.add(actor, CanvasLayer.new(), "UI"), VBoxContainer.new(), "List")


static func moves():
	var find_bread = func(actor, _level): actor.add_item("bread", 4)
	var click = func(actor, _level): actor.get_node("UI/List").get_child(0).pressed.emit()
	return [find_bread, find_bread, click, click]
