extends Area2D
## A bullet that flies straight and is freed by a hit or by its timer.

const Kit := preload("kit.gd")

var direction := Vector2.RIGHT
var speed := 160.0


func _physics_process(delta):
	position += direction * speed * delta


func _on_body_entered(body):
	if body.is_in_group("player"):
		body.take_damage(1)
		queue_free()


static func build(node):
	Kit.body(node)
	Kit.timer(node, "Lifetime", 1.5, "queue_free", {"autostart": true, "one_shot": true})
	Kit.wire(node.body_entered, node._on_body_entered)
