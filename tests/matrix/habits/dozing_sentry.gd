extends Node2D
## A sentry who stops listening to his sight when he is knocked out, while the hero stays in it.

const KIND := "enemy"
const Kit := preload("parts/kit.gd")

var is_alert := false


func _ready():
	$Sight.body_entered.connect(_on_seen)


func _on_seen(_body):
	is_alert = true


func knock_out():
	is_alert = false
	$Sprite.rotation_degrees += 90
	if $Sight.body_entered.is_connected(_on_seen):
		$Sight.body_entered.disconnect(_on_seen)


static func build(actor):
	Kit.sprite(actor)
	Kit.area(actor, "Sight", Vector2(80, 80))


static func furnish(level, _actor):
	Kit.hero(level, Vector2(20, 0))


static func moves():
	var hit = func(actor, _level): actor.knock_out()
	return [hit, hit]
