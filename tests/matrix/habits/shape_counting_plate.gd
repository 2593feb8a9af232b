extends Area2D
## A plate that counts the shapes that touch it, and how often it has been pressed.

const KIND := "puzzle"
const Kit := preload("parts/kit.gd")

var contacts := 0
var presses := 0


func _on_body_shape_entered(_rid, _body, _body_shape, _own_shape):
	contacts += 1
	if contacts == 1:
		presses += 1
		$Sprite.position.y = 3


func _on_body_shape_exited(_rid, _body, _body_shape, _own_shape):
	contacts -= 1
	if contacts == 0:
		$Sprite.position.y = 0


static func build(actor):
	Kit.body(actor)
	Kit.wire(actor.body_shape_entered, actor._on_body_shape_entered)
	Kit.wire(actor.body_shape_exited, actor._on_body_shape_exited)


static func furnish(level, _actor):
	Kit.add(Kit.hero(level), CollisionShape2D.new(), "Feet", {"shape": CircleShape2D.new()})


static func moves():
	var step_on = func(actor, level): level.get_node("Hero").position = actor.position
	var step_off = func(_actor, level): level.get_node("Hero").position = Vector2(200, 0)
	return [step_on, step_off, step_on]
