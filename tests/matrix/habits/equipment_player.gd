extends CharacterBody2D
## A player who carries item resources, one of which is also the equipped weapon.

const KIND := "player"
const Kit := preload("parts/kit.gd")
const Item := preload("parts/item.gd")

@export var items: Array[Item] = []

var attack := 1
var weapon: Item:
	set(value):
		if weapon:
			attack -= weapon.power
			weapon.broke.disconnect(_on_weapon_broke)
		weapon = value
		if weapon:
			attack += weapon.power
			weapon.broke.connect(_on_weapon_broke)
		$Label.text = weapon.title if weapon else "Fists"


func _ready():
	items = items.duplicate()
	weapon = items[0]


func find_sword():
	items.append(load("res://matrix/scenes/parts/item.tres").duplicate())
	weapon = items.back()


func swing():
	if weapon:
		weapon.wear()


func _on_weapon_broke():
	items.erase(weapon)
	weapon = null if items.is_empty() else items[0]


static func build(actor):
	Kit.body(actor)
	Kit.label(actor)
	var stick := Item.new()
	stick.title = "Stick"
	stick.durability = 20
	actor.items.append(stick)


static func moves():
	var use = func(actor, _level): actor.swing()
	return [func(actor, _level): actor.find_sword(), use, use, use]
