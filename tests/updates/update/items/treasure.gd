class_name Treasure
extends Resource

@export var title := ""

var traits := {"hot": 0, "wet": 0, "cold": 5, "marks": {"rune": 0, "dent": 6}}
var bonuses := {}
var uses := {"drink": _drink, "tricks": {"throw": [_drink]}, "keeper": weakref(self)}


func _init() -> void:
	bonuses.merge({"luck": 0, "grit": 0, "wit": 3, "glow": Gradient.new()})


func _drink() -> String:
	return title
