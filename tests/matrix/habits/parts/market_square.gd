extends Node2D
## A level that gives its crier the news.


func _ready():
	$Actor.read_out(["Hear ye! ", "Bread is dear. ", "Rain is due."])
