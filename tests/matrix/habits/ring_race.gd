extends Node
## A timed challenge that scatters gems, and is won if all are taken within ten seconds.

const KIND := "puzzle"
const Kit := preload("parts/kit.gd")

var best_time := INF

@onready var clock := $Clock
@onready var display = get_node("../HUD/Time")


func _process(_delta):
	if clock.is_stopped():
		return
	display.text = "%.1f" % clock.time_left
	if $Gems.get_child_count() == 0:
		best_time = minf(best_time, clock.wait_time - clock.time_left)
		clock.stop()
		display.text = "Best %.1f" % best_time


func begin():
	clock.start()
	for i in 2:
		var gem = load("res://matrix/scenes/parts/gem.tscn").instantiate()
		gem.name = "Gem"
		gem.position = Vector2(50 + i * 50, 0)
		$Gems.add_child(gem, true)


func _on_clock_timeout():
	display.text = "Too slow"
	$Gems.propagate_call("collect")


static func build(actor):
	Kit.add(actor, Node2D.new(), "Gems")
	Kit.timer(actor, "Clock", 10.0, "_on_clock_timeout", {"one_shot": true})


static func furnish(level, _actor):
	Kit.label(Kit.add(level, CanvasLayer.new(), "HUD"), "Time")


static func moves():
	var grab = func(actor, _level):
		if actor.get_node("Gems").get_child_count() > 0:
			actor.get_node("Gems").get_child(0).collect()
	return [func(actor, _level): actor.begin(), grab, grab]
