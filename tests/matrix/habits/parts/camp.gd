extends Node2D
## A level that spawns its own minions, and lowers its banner for each that dies.

var minions := []


func _ready():
	for i in 3:
		var minion = load("res://matrix/scenes/parts/minion.tscn").instantiate()
		minion.position = Vector2(50, i * 30)
		minion.died.connect(_on_minion_died.bind(minion))
		add_child(minion)
		minions.append(minion)


func _on_minion_died(minion):
	minions.erase(minion)
	$Actor.lower()
