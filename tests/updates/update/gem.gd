extends Node2D

@export var worth := 10
@export var tags: Array[String] = ["red"]
@export var cuts := {}
@export var carats := 1

var traits := {"hot": 0, "wet": 0, "cold": 5, "marks": {"rune": 0, "dent": 6}}
var spin := 2.0
var facets := {}
var uses := {"shine": func(): return carats}

@onready var label: Label = $Count


func _ready() -> void:
	facets.merge({"crown": 0, "girdle": 0, "pavilion": 8})
