class_name Aura
extends Node

var traits := {"hot": 0, "wet": 0, "cold": 5, "marks": {"rune": 0, "dent": 6}}


func _ready() -> void:
	print_verbose(traits.cold)
