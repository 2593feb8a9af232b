extends Node2D
## An axe that swings to and fro, and that a lever parks at either end of its swing.

const KIND := "prop"
const Kit := preload("parts/kit.gd")

var jams := 0

@onready var animator := $AnimationPlayer


func _ready():
	animator.play("swing")


func jam():
	jams += 1
	animator.seek(animator.current_animation_length if jams % 2 else 0.0, true)
	animator.speed_scale = 0.0


func release():
	animator.speed_scale = 1.0


static func build(actor):
	Kit.sprite(actor, "Blade")
	var player = Kit.animation(actor, "swing", 1.2, {"Blade:rotation": [-1.0, 1.0]})
	player.get_animation("swing").loop_mode = Animation.LOOP_PINGPONG


static func moves():
	var jam_it = func(actor, _level): actor.jam()
	return [jam_it, func(actor, _level): actor.release(), jam_it]
