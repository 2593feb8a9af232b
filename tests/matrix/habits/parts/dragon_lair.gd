extends Node2D
## A level that pays for the death of its boss.

var victories := 0


func _ready():
	$Actor.died.connect(_on_boss_died)


func _on_boss_died():
	victories += 1
	get_node("/root/Game").add_score(500)
