extends Node2D
## A level that sends its watchman on his round.


func _ready():
	$Actor.walk_round()
