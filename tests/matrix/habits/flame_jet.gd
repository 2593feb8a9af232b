extends Area2D
## A jet that burns on and off in an endless loop until its valve is shut.

const KIND := "prop"
const Kit := preload("parts/kit.gd")

var off_time := 0.8
var shut := false


func _ready():
	while true:
		$Sprite.hide()
		monitoring = false
		await get_tree().create_timer(off_time).timeout
		if shut:
			break
		$Sprite.show()
		monitoring = true
		await get_tree().create_timer(0.5).timeout


func _on_body_entered(body):
	body.take_damage(1)


static func build(actor):
	Kit.body(actor)
	Kit.wire(actor.body_entered, actor._on_body_entered)


static func furnish(level, _actor):
	Kit.hero(level)


static func moves():
	return [
		func(actor, level): level.get_node("Hero").position = actor.position,
		func(actor, _level): actor.off_time = 0.3,
		func(actor, _level): actor.shut = true,
	]
