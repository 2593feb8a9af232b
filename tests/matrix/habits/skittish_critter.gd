extends CharacterBody2D
## A critter whose traits are rolled by its initializers, and which hops by its own generator.

const KIND := "npc"
const Kit := preload("parts/kit.gd")

var size := 0.75 + randf() * 0.5
var rng := RandomNumberGenerator.new()
var reach := 0.0


func _ready():
	rng.seed = randi()
	reach = rng.randf_range(20.0, 40.0)
	$Sprite.scale *= size


func startle():
	position += Vector2.from_angle(rng.randf() * TAU) * reach * size


static func build(actor):
	Kit.body(actor)


static func moves():
	var scare = func(actor, _level): actor.startle()
	return [scare, scare]
