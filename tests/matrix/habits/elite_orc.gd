extends CharacterBody2D
## An orc that rolls a title when it appears, and multiplies its exported numbers by it.

const KIND := "enemy"
const Kit := preload("parts/kit.gd")
const TITLES := [
	{"title": "Puny", "might": 0.7, "color": Color.GRAY},
	{"title": "Savage", "might": 1.2, "color": Color.RED},
	{"title": "Ancient", "might": 1.5, "color": Color.PURPLE},
]

@export var health := 10.0
@export var bounty := 10

var roll: Dictionary


func _ready():
	roll = TITLES.pick_random()
	health *= roll.might
	bounty = roundi(bounty * roll.might)
	$Sprite.scale *= roll.might
	$Sprite.self_modulate = roll.color
	$Label.text = "%s %s" % [roll.title, $Label.text]
	position += Vector2(randf_range(-20, 20), randf_range(-20, 20))


func take_damage(amount):
	health -= amount
	if health <= 0.0:
		get_node("/root/Game").add_score(bounty)
		call_deferred("free")


static func build(actor):
	Kit.body(actor)
	Kit.label(actor, "Label", "Orc")


static func moves():
	var strike = func(actor, _level): actor.take_damage(5.0)
	return [strike, strike, strike]
