class_name Item
extends Resource

@export var title := ""

var traits := {"hot": 0, "wet": 0, "marks": {"rune": 0}}
var bonuses := {}
var uses := {"tricks": {}}


func _init() -> void:
	bonuses.merge({"luck": 0, "grit": 0})
