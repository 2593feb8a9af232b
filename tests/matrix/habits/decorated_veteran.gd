extends CharacterBody2D
## A soldier who gets more health, a perk and a medal half a second after he appears.

const KIND := "enemy"
const SETS_UP_LATE := true
const Kit := preload("parts/kit.gd")

var health := 10
var perks := ["drilled"]


func _ready():
	await get_tree().create_timer(0.5).timeout
	health += 5
	perks.append("tough")
	var medal := Sprite2D.new()
	medal.position.y = -12
	add_child(medal)


func take_damage(amount):
	health -= amount
	if health <= 0:
		queue_free()


static func build(actor):
	Kit.body(actor)


static func moves():
	var strike = func(actor, _level): actor.take_damage(6)
	return [strike, strike, strike]
