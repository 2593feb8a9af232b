extends Area2D
## A villager who works through a list of lines, and then sets a story flag.

const KIND := "npc"
const Kit := preload("parts/kit.gd")

@export var lines: Array[String] = []

@onready var bubble := $Bubble


func talk():
	var game = get_node("/root/Game")
	if lines.is_empty():
		bubble.text = "Well, off you go."
	else:
		bubble.text = lines.pop_front()
		if lines.is_empty():
			game.flags["cellar_quest"] = true
			$Marker.queue_free()
	bubble.visible_ratio = 0.0
	create_tween().tween_property(bubble, "visible_ratio", 1.0, 0.8)


static func build(actor):
	actor.lines.assign(["Something is in my cellar.", "Would you have a look?"])
	Kit.body(actor)
	Kit.sprite(actor, "Marker")
	Kit.label(actor, "Bubble")


static func moves():
	var talk_to = func(actor, _level): actor.talk()
	return [talk_to, talk_to, talk_to]
