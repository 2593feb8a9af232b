extends Node
## Has no class_name, and the knight's script names neither it nor any script in its folder.

var count := 0


func _init() -> void:
	Engine.set_meta(&"strangers_made", Engine.get_meta(&"strangers_made", 0) + 1)
