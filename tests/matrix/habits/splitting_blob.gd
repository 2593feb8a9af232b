extends CharacterBody2D
## A blob that makes two smaller copies of its own scene when it is popped.

const KIND := "enemy"
const Kit := preload("parts/kit.gd")

var size := 3
var health := 0


func _ready():
	add_to_group("blobs")
	health = size - 1
	$Sprite.scale = Vector2.ONE * size
	velocity = Vector2.from_angle(randf() * TAU) * 30.0


func _physics_process(delta):
	var collision := move_and_collide(velocity * delta)
	if collision:
		velocity = velocity.bounce(collision.get_normal())


func pop():
	health -= 1
	if health > 0:
		return
	if size > 1:
		for side in [-1, 1]:
			var half = load(scene_file_path).instantiate()
			half.size = size - 1
			half.position = position + Vector2(side * 20, 0)
			add_sibling.call_deferred(half)
	queue_free()


static func build(actor):
	Kit.body(actor)


static func moves():
	return [func(actor, _level): actor.pop(), func(actor, _level): actor.pop()]
