extends Node2D
## A spawner that sends a larger wave a moment after the last one is dead.

const KIND := "spawner"
const Kit := preload("parts/kit.gd")

var wave := 0
var alive := []


func _ready():
	next_wave()


func next_wave():
	wave += 1
	$Label.text = "Wave %d" % wave
	for i in wave + 1:
		var minion = load("res://matrix/scenes/parts/minion.tscn").instantiate()
		minion.position.x = i * 30
		minion.died.connect(_on_minion_died.bind(minion))
		add_child(minion)
		alive.append(minion)


func _on_minion_died(minion):
	alive.erase(minion)
	if alive.is_empty():
		$Break.start()


static func build(actor):
	Kit.label(actor)
	Kit.timer(actor, "Break", 0.8, "next_wave", {"one_shot": true})


static func moves():
	var kill = func(actor, _level):
		if not actor.alive.is_empty():
			actor.alive[0].take_damage(2)
	return [kill, kill, kill]
