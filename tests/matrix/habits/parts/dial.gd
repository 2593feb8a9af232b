extends Node2D
## A dial that starts at a random notch.

var notch := 0


func _ready():
	notch = randi_range(0, 99)
	rotation = TAU * notch / 100.0
