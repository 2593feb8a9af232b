class_name Pouch
## The update leaves this script as it is.

var slots := preload("sizes.gd").SLOTS.duplicate()


func _init() -> void:
	slots.left = 0
