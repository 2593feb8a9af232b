extends Node3D
## A lift that serves a queue of calls, one floor after another.

signal arrived(storey)

const KIND := "prop"
const Kit := preload("parts/kit.gd")

var requests: Array[int] = []
var current_floor := 0
var busy := false


func call_to(storey):
	requests.append(storey)
	if busy:
		return
	busy = true
	while requests:
		var next = requests.pop_front()
		var tween := create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
		tween.tween_property($Cabin, "position:y", next * 3.0, absi(next - current_floor) * 0.4)
		await tween.finished
		current_floor = next
		arrived.emit(next)
		$Dwell.start()
		await $Dwell.timeout
	busy = false


func _on_arrived(storey):
	$Display.text = str(storey)


static func build(actor):
	Kit.body(Kit.add(actor, AnimatableBody3D.new(), "Cabin"))
	Kit.add(actor, Label3D.new(), "Display", {"text": "0"})
	Kit.timer(actor, "Dwell", 0.3, "", {"one_shot": true})
	Kit.wire(actor.arrived, actor._on_arrived)


static func moves():
	return [
		func(actor, _level): actor.call_to(3),
		func(actor, _level): actor.call_to(1),
		func(actor, _level): actor.call_to(2),
	]
