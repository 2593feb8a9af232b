extends Area2D
## A potion that stays on unseen after it is drunk, in order to take its effect back.

const KIND := "pickup"
const Kit := preload("parts/kit.gd")

@export var duration := 1.8


func _on_body_entered(body):
	body_entered.disconnect(_on_body_entered)
	visible = false
	var old_scale = body.scale
	body.scale *= 0.5
	body.add_to_group("tiny")
	await get_tree().create_timer(duration).timeout
	if is_instance_valid(body):
		body.scale = old_scale
		body.remove_from_group("tiny")
	queue_free()


static func build(actor):
	Kit.body(actor)
	Kit.wire(actor.body_entered, actor._on_body_entered)


static func furnish(level, _actor):
	Kit.hero(level)


static func moves():
	return [
		func(actor, level): level.get_node("Hero").position = actor.position,
		func(_actor, level): level.get_node("Hero").position.x = 80,
	]
