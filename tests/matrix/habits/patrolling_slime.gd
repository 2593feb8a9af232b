extends CharacterBody2D
## A slime that turns at walls, and is freed when its death frames have played.

const KIND := "enemy"
const Kit := preload("parts/kit.gd")
const SPEED := 60.0

var health := 2
var direction := 1

@onready var sprite := $AnimatedSprite2D


func _physics_process(delta):
	velocity.y += 900.0 * delta
	velocity.x = direction * SPEED
	move_and_slide()
	if is_on_wall():
		direction *= -1
		sprite.flip_h = direction < 0


func stomp():
	health -= 1
	if health > 0:
		sprite.play("hurt")
		await sprite.animation_finished
		sprite.play("walk")
	else:
		set_physics_process(false)
		collision_layer = 0
		sprite.play("die")
		await sprite.animation_finished
		queue_free()


static func build(actor):
	Kit.shape(actor)
	Kit.flipbook(actor, {"walk": 4, "hurt": 2, "die": 6})


static func furnish(level, _actor):
	Kit.ground(level)
	for x in [-70, 70]:
		Kit.body(Kit.add(level, StaticBody2D.new(), "Wall%d" % x, {"position": Vector2(x, 0)}))


static func moves():
	return [func(actor, _level): actor.stomp(), func(actor, _level): actor.stomp()]
