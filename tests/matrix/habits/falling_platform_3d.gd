extends RigidBody3D
## A frozen platform that drops soon after it is stepped on, and is freed far below.

const KIND := "prop"
const Kit := preload("parts/kit.gd")


func _physics_process(_delta):
	if global_position.y < -8.0:
		queue_free()


func _on_trigger_body_entered(body):
	if not body.is_in_group("player"):
		return
	$Trigger.body_entered.disconnect(_on_trigger_body_entered)
	$AnimationPlayer.play("wobble")


func _on_animation_finished(_clip):
	freeze = false


static func build(actor):
	actor.freeze = true
	Kit.body(actor)
	var trigger = Kit.area(actor, "Trigger", Vector3(1, 2, 1))
	var player = Kit.animation(actor, "wobble", 0.5, {"Mesh:rotation:z": [0.0, 0.1, -0.1, 0.0]})
	Kit.wire(trigger.body_entered, actor._on_trigger_body_entered)
	Kit.wire(player.animation_finished, actor._on_animation_finished)


static func furnish(level, _actor):
	Kit.hero(level, Vector3(5, 1.2, 0))


static func moves():
	return [
		func(_actor, level): level.get_node("Hero").position.x = 0,
		func(_actor, level): level.get_node("Hero").position.x = -5,
	]
