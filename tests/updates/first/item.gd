class_name Item
extends Resource

@export var title := ""

var traits := {"hot": 0, "wet": 0, "marks": {"rune": 0}}
