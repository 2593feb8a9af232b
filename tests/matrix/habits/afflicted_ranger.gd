extends CharacterBody2D
## A player whose status effects are child nodes that undo themselves as they leave.

const KIND := "player"
const Kit := preload("parts/kit.gd")

var health := 20
var speed := 80.0


class Poison:
	extends Timer
	var ticks := 5

	func _ready():
		timeout.connect(_tick)
		start(0.3)

	func _tick():
		get_parent().health -= 1
		ticks -= 1
		if ticks == 0:
			queue_free()


class Chill:
	extends Node
	var remaining := 10.0

	func _enter_tree():
		get_parent().speed *= 0.5

	func _exit_tree():
		get_parent().speed *= 2.0

	func _process(delta):
		remaining -= delta
		if remaining <= 0.0:
			queue_free()


func _physics_process(_delta):
	velocity.x = speed
	move_and_slide()


static func build(actor):
	Kit.body(actor)


static func moves():
	return [
		func(actor, _level): actor.add_child(Chill.new()),
		func(actor, _level): actor.add_child(Poison.new()),
		func(actor, _level): actor.add_child(Poison.new()),
	]
