class_name Aura
extends Node

var traits := {"hot": 0, "wet": 0, "cold": 5, "marks": {"rune": 0, "dent": 6}}
var uses := {"hum": _hum}


func _ready() -> void:
	print_verbose(traits.cold)


func _hum() -> String:
	return name
