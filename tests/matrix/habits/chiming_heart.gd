extends Area2D
## A heart that drifts to the player, hides when it is taken, and waits for its chime to end.

const KIND := "pickup"
const Kit := preload("parts/kit.gd")

var magnet: Node2D
var speed := 0.0


func _physics_process(delta):
	if magnet:
		speed += 400.0 * delta
		global_position = global_position.move_toward(magnet.global_position, speed * delta)


func _on_body_entered(body):
	body.health += 2
	magnet = null
	$Sprite.hide()
	$CollisionShape2D.queue_free()
	$Sound.pitch_scale = randf_range(0.9, 1.1)
	$Sound.play()
	await $Sound.finished
	queue_free()


static func build(actor):
	Kit.body(actor)
	Kit.sound(actor)
	Kit.wire(actor.body_entered, actor._on_body_entered)


static func furnish(level, _actor):
	Kit.hero(level)


static func moves():
	return [
		func(_actor, level): level.get_node("Hero").position.x = 90,
		func(actor, level): actor.magnet = level.get_node("Hero"),
	]
