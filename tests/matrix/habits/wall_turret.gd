extends Node2D
## A turret that fires into the level for as long as it has a target in range.

const KIND := "enemy"
const Kit := preload("parts/kit.gd")

@export var bullet_scene: PackedScene

var target: Node2D
var can_shoot := true


func _process(_delta):
	if target and can_shoot:
		$Barrel.look_at(target.global_position)
		var bullet = bullet_scene.instantiate()
		bullet.direction = global_position.direction_to(target.global_position)
		get_parent().add_child(bullet)
		bullet.global_position = global_position
		can_shoot = false
		$Cooldown.start()


func _on_cooldown_timeout():
	can_shoot = true


func _on_range_body_entered(body):
	target = body


func _on_range_body_exited(_body):
	target = null


static func build(actor):
	actor.bullet_scene = load("res://matrix/scenes/parts/bullet.tscn")
	Kit.sprite(actor, "Barrel")
	Kit.timer(actor, "Cooldown", 0.7, "_on_cooldown_timeout", {"one_shot": true})
	var sight = Kit.area(actor, "Range", Vector2(300, 300))
	Kit.wire(sight.body_entered, actor._on_range_body_entered)
	Kit.wire(sight.body_exited, actor._on_range_body_exited)


static func furnish(level, _actor):
	Kit.hero(level, Vector2(400, 0))


static func moves():
	return [
		func(_actor, level): level.get_node("Hero").position = Vector2(120, 0),
		func(_actor, level): level.get_node("Hero").position = Vector2(0, -100),
		func(actor, _level): actor.queue_free(),
	]
