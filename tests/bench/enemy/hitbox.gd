extends Node
## The area that deals damage. It extends `Node` so that it fits an area in 2D and in 3D.

@export var damage := 10
@export var kind := "blade"


func _ready() -> void:
	connect(&"area_entered", _on_area_entered)


func _on_area_entered(hurtbox: Node) -> void:
	hurtbox.strike(damage, kind, owner)
