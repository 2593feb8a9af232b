extends CharacterBody2D
## A chest that turns into an enemy, and keeps its current behavior in a Callable.

const KIND := "chest"
const Kit := preload("parts/kit.gd")

var behavior: Callable = _pretend
var health := 2


func _physics_process(delta):
	behavior.call(delta)


func interact():
	remove_from_group("chests")
	add_to_group("enemies")
	$Sprite.texture = $Sprite.get_meta("teeth")
	$CollisionShape2D.shape.size = Vector2(24, 16)
	behavior = _hop


func take_damage():
	health -= 1
	if health == 0:
		behavior = func(delta):
			modulate.a -= delta
			if modulate.a <= 0.0:
				queue_free()


func _pretend(_delta):
	pass


func _hop(delta):
	velocity.y += 700.0 * delta
	if is_on_floor():
		velocity = Vector2(40, -200)
	move_and_slide()


static func build(actor):
	Kit.shape(actor)
	Kit.sprite(actor).set_meta("teeth", Kit.texture(Vector2(24, 24)))
	actor.add_to_group("chests", true)


static func furnish(level, _actor):
	Kit.ground(level)


static func moves():
	var strike = func(actor, _level): actor.take_damage()
	return [func(actor, _level): actor.interact(), strike, strike]
