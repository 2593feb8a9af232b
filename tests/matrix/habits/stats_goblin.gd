extends CharacterBody2D
## A goblin whose health lives in a resource file, and which slides back from each hit.

const KIND := "enemy"
const Kit := preload("parts/kit.gd")

@export var stats: Resource

var knockback := Vector2.ZERO


func _ready():
	stats.health = stats.max_health
	stats.changed.connect(_refresh)
	stats.no_health.connect(queue_free)
	_refresh()


func _physics_process(delta):
	knockback = knockback.move_toward(Vector2.ZERO, 200.0 * delta)
	velocity = knockback
	move_and_slide()


func hurt():
	knockback = Vector2.RIGHT * 130.0
	stats.health -= 1


func _refresh():
	$Hearts.size.x = stats.health * 8


static func build(actor):
	actor.stats = load("res://matrix/scenes/parts/stats.tres")
	Kit.body(actor)
	Kit.add(actor, ColorRect.new(), "Hearts", {"size": Vector2(24, 3)})


static func moves():
	var strike = func(actor, _level): actor.hurt()
	return [strike, strike, strike]
