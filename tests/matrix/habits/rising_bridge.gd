extends AnimatableBody2D
## A bridge that rises into place as its level starts, and that a crank then slides along.

const KIND := "door"
const SETS_UP_LATE := true
const Kit := preload("parts/kit.gd")

var turns := 0


func _ready():
	create_tween().tween_property(self, "position:y", position.y - 40.0, 0.8)


func crank():
	turns += 1
	create_tween().tween_property(self, "position:x", position.x + 30.0, 0.5)


static func build(actor):
	Kit.body(actor)


static func moves():
	return [func(actor, _level): actor.crank(), func(actor, _level): actor.crank()]
