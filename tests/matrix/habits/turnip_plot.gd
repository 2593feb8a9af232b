extends Area2D
## A crop whose growth is its sprite's frame, and which rots if it is left for half a minute.

const KIND := "pickup"
const Kit := preload("parts/kit.gd")

@onready var sprite := $Sprite


func water():
	if $Growth.is_stopped() and sprite.frame < 2:
		$Soil.color = Color.SADDLE_BROWN
		$Growth.start()


func harvest():
	if sprite.frame == 2:
		get_node("/root/Game").add_score(7)
		sprite.frame = 0
		$Rot.stop()


func _on_growth_timeout():
	sprite.frame += 1
	if sprite.frame == 2:
		$Growth.stop()
		$Soil.color = Color.TAN
		$Rot.start()


static func build(actor):
	Kit.shape(actor)
	Kit.add(actor, Polygon2D.new(), "Soil", {"color": Color.TAN})
	Kit.sprite(actor, "Sprite", {"hframes": 3})
	Kit.timer(actor, "Growth", 0.7, "_on_growth_timeout")
	Kit.timer(actor, "Rot", 30.0, "queue_free", {"one_shot": true})


static func moves():
	var sprinkle = func(actor, _level): actor.water()
	return [sprinkle, func(actor, _level): actor.harvest(), sprinkle]
