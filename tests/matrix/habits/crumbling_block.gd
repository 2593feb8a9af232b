extends StaticBody2D
## A block that shakes when it is hit, and is freed half a second after the second hit.

const KIND := "prop"
const Kit := preload("parts/kit.gd")

var hits := 0

@onready var sprite := $Sprite


func hit():
	hits += 1
	var tween := create_tween()
	tween.tween_property(sprite, "position:x", 3.0, 0.05)
	tween.tween_property(sprite, "position:x", 0.0, 0.1)
	if hits == 2:
		$CollisionShape2D.set_deferred("disabled", true)
		sprite.modulate = Color.DIM_GRAY
		await get_tree().create_timer(0.5).timeout
		queue_free()


static func build(actor):
	Kit.body(actor)


static func moves():
	return [func(actor, _level): actor.hit(), func(actor, _level): actor.hit()]
