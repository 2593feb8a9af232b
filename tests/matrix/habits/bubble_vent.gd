extends Node2D
## A vent that lets out a bubble a moment after it is poked.

const KIND := "spawner"
const Kit := preload("parts/kit.gd")

var bubbles := 0


func _on_delay_timeout():
	bubbles += 1
	var bubble = load("res://matrix/scenes/parts/bubble.tscn").instantiate()
	bubble.position.x = bubbles * 10
	add_child(bubble)


static func build(actor):
	Kit.timer(actor, "Delay", 0.1, "_on_delay_timeout", {"one_shot": true})


static func moves():
	var poke = func(actor, _level): actor.get_node("Delay").start()
	return [poke, poke]
