extends Area3D
## A zone that keeps a clock per visitor, and pays out steadily once one of them has taken it.

const KIND := "puzzle"
const Kit := preload("parts/kit.gd")

var visitors := {}
var captor: Node3D


func _ready():
	body_entered.connect(func(body): visitors[body] = 0.0)
	body_exited.connect(func(body): visitors.erase(body))


func _physics_process(delta):
	for body in visitors:
		visitors[body] += delta
		if captor == null:
			$Flag.position.y = visitors[body] * 2.0
			if visitors[body] > 1.2:
				captor = body
				add_to_group("captured")
				$Income.start()


func _on_income_timeout():
	get_node("/root/Game").add_score(10)


static func build(actor):
	Kit.shape(actor, Vector3(4, 2, 4))
	Kit.mesh(actor, "Flag")
	Kit.timer(actor, "Income", 1.0, "_on_income_timeout")


static func furnish(level, _actor):
	Kit.hero(level, Vector3(8, 0, 0))


static func moves():
	var enter = func(_actor, level): level.get_node("Hero").position.x = 0
	return [enter, func(_actor, level): level.get_node("Hero").position.x = 8, enter]
