extends AnimatableBody3D
## A door that slides up from wherever it was placed, and closes again by itself.

const KIND := "door"
const Kit := preload("parts/kit.gd")

var is_open := false
var tween: Tween

@onready var closed_y := position.y


func open():
	is_open = true
	_slide(closed_y + 2.5)
	$AutoClose.start()


func _slide(height):
	if tween:
		tween.kill()
	tween = create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	tween.tween_property(self, "position:y", height, 0.6).set_trans(Tween.TRANS_SINE)


func _on_auto_close_timeout():
	is_open = false
	_slide(closed_y)


static func build(actor):
	Kit.body(actor)
	Kit.timer(actor, "AutoClose", 1.6, "_on_auto_close_timeout", {"one_shot": true})


static func moves():
	return [func(actor, _level): actor.open(), func(actor, _level): actor.open()]
