extends Node3D
## The state that a typical enemy keeps.

enum Mood { CALM, ALERT }

const NAMES: Array[StringName] = [
	&"health", &"armour", &"speed", &"alive", &"title", &"mood", &"home", &"tint", &"loot", &"seen"
]

@export var health := 100
@export var armour := 5
@export var speed := 3.5

var alive := true
var title := "Rat"
var mood := Mood.CALM
var home := Vector3.ONE
var tint := Color.WHITE
var loot: Array[String] = ["coin", "tail"]
var seen := {"player": false}
