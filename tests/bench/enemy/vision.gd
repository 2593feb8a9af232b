extends Node
## The area that sees the player. It extends `Node` so that it fits an area in 2D and in 3D.

signal spotted(body: Node)

var bodies_in_sight := 0


func _on_body_entered(body: Node) -> void:
	bodies_in_sight += 1
	spotted.emit(body)


func _on_body_exited(_body: Node) -> void:
	bodies_in_sight -= 1
