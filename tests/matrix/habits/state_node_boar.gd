extends CharacterBody2D
## A boar whose states are child nodes, and which dies by switching itself off.

const KIND := "enemy"
const Kit := preload("parts/kit.gd")
const Machine := preload("parts/state_machine.gd")
const TimedState := preload("parts/timed_state.gd")

var health := 2


func startle():
	$States.change_to("charge")


func hit():
	health -= 1
	$States.change_to("stunned")
	if health == 0:
		$Sprite.flip_v = true
		process_mode = Node.PROCESS_MODE_DISABLED


static func build(actor):
	Kit.body(actor)
	var machine = Kit.add(actor, Machine.new(), "States")
	machine.initial_state = Kit.add(machine, TimedState.new(), "Rest", {"next": "roam"})
	Kit.add(machine, TimedState.new(), "Roam", {"speed": -20.0, "next": "rest"})
	Kit.add(machine, TimedState.new(), "Charge", {"speed": 150.0, "next": "rest"})
	Kit.add(machine, TimedState.new(), "Stunned", {"tint": Color.YELLOW, "next": "charge"})


static func moves():
	var strike = func(actor, _level): actor.hit()
	return [func(actor, _level): actor.startle(), strike, strike]
