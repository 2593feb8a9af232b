extends CharacterBody2D
## A player whose health setter refreshes a bar and tells the HUD.

signal health_changed(value)

const KIND := "player"
const Kit := preload("parts/kit.gd")

var invincible := false
var health := 100:
	set(value):
		health = clampi(value, 0, 100)
		bar.value = health
		health_changed.emit(health)
		if health == 0:
			queue_free()

@onready var bar := $Bar


func _ready():
	health_changed.connect(func(value): get_node("../HUD/Health").text = "HP %d" % value)


func take_damage(amount):
	if invincible:
		return
	health -= amount
	invincible = true
	modulate.a = 0.5
	await get_tree().create_timer(0.4).timeout
	modulate.a = 1.0
	invincible = false


static func build(actor):
	Kit.body(actor)
	Kit.add(actor, ProgressBar.new(), "Bar", {"value": 100})


static func furnish(level, _actor):
	Kit.label(Kit.add(level, CanvasLayer.new(), "HUD"), "Health", "HP 100")


static func moves():
	return [
		func(actor, _level): actor.take_damage(40),
		func(actor, _level): actor.health += 15,
		func(actor, _level): actor.take_damage(90),
	]
