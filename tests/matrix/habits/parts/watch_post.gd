extends Node2D
## A level that gives its lookout his orders.


func _ready():
	$Actor.keep_watch($Cart, 60.0)
