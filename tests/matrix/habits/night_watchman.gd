extends CharacterBody2D
## A guard who only listens for the alarm after nightfall, and stops listening when knocked out.

const KIND := "npc"
const Kit := preload("parts/kit.gd")

var destination := Vector2.ZERO
var on_duty := false

@onready var game = get_node("/root/Game")


func _enter_tree():
	get_node("/root/Game").night_fell.connect(_on_night_fell)


func _exit_tree():
	get_node("/root/Game").night_fell.disconnect(_on_night_fell)


func _physics_process(delta):
	position = position.move_toward(destination, 70.0 * delta)


func _on_night_fell():
	if not on_duty:
		on_duty = true
		$Lantern.enabled = true
		game.alarm_raised.connect(_on_alarm)


func _on_alarm():
	destination += Vector2(100, 0)
	$Label.text = "Who goes there?"


func knock_out():
	game.alarm_raised.disconnect(_on_alarm)
	destination = position
	rotation_degrees = 90
	$Label.text = "Zzz"


static func build(actor):
	Kit.body(actor)
	Kit.label(actor)
	Kit.add(actor, PointLight2D.new(), "Lantern", {"enabled": false, "texture": Kit.texture()})


static func moves():
	var alarm = func(actor, _level): actor.game.alarm_raised.emit()
	var dusk = func(actor, _level): actor.game.night_fell.emit()
	return [dusk, alarm, func(actor, _level): actor.knock_out(), alarm]
