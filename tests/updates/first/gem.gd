extends Node2D

@export var worth := 10
@export var tags: Array[String] = ["red"]
@export var cuts := {}
@export var carats := 1

var traits := {"hot": 0, "wet": 0, "marks": {"rune": 0}}
var spin := 1.0
var facets := {}
var uses := {}


func _ready() -> void:
	facets.merge({"crown": 0, "girdle": 0})
