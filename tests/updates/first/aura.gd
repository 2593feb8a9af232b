class_name Aura
extends Node

var traits := {"hot": 0, "wet": 0, "marks": {"rune": 0}}
var uses := {}
