extends Node
## The area that takes damage. It extends `Node` so that it fits an area in 2D and in 3D.

signal struck(damage: int, kind: String, attacker: Node)


func strike(damage: int, kind: String, attacker: Node) -> void:
	struck.emit(damage, kind, attacker)
