extends CharacterBody2D
## An enemy that waits for the first physics frame before it sets out, as navigation guides advise.

const KIND := "enemy"
const Kit := preload("parts/kit.gd")

var health := 2
var goal := Vector2.ZERO


func _ready():
	set_physics_process(false)
	await get_tree().physics_frame
	goal = get_parent().global_position + Vector2(90, 0)
	set_physics_process(get_tree().current_scene != null)


func _physics_process(delta):
	position = position.move_toward(goal, 20.0 * delta)


func take_damage():
	health -= 1
	if health == 0:
		queue_free()


static func build(actor):
	Kit.body(actor)
	Kit.sprite(actor)


static func moves():
	var strike = func(actor, _level): actor.take_damage()
	return [strike, strike]
