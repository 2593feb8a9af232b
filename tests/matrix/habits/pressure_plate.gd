extends Area2D
## A plate that counts what stands on it and holds a gate open.

const KIND := "puzzle"
const Kit := preload("parts/kit.gd")

@export var gate: StaticBody2D

var weight := 0


func _ready():
	body_entered.connect(func(_body): _weigh(1))
	body_exited.connect(func(_body): _weigh(-1))


func _weigh(change):
	weight += change
	$Sprite.position.y = 3 if weight > 0 else 0
	gate.visible = weight == 0
	gate.set_collision_layer_value(1, weight == 0)


static func build(actor):
	Kit.body(actor)


static func furnish(level, actor):
	Kit.hero(level)
	actor.gate = Kit.body(Kit.add(level, StaticBody2D.new(), "Gate", {"position": Vector2(90, 0)}))


static func moves():
	return [
		func(actor, level): level.get_node("Hero").position = actor.position,
		func(_actor, level): level.get_node("Hero").position.x = 50,
		func(actor, level): level.get_node("Hero").position = actor.position,
	]
