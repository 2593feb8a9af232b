extends CharacterBody2D
## A villager who dresses for the season that the autoload names, and walks where he is sent.

const KIND := "npc"
const Kit := preload("parts/kit.gd")

var greeting := "Good day."

@onready var goal := position


func _ready():
	if get_node("/root/Game").is_festival:
		greeting = "Happy harvest!"
		$Garland.show()
		$Pitchfork.queue_free()
	else:
		$Garland.queue_free()
	$Label.text = greeting


func _physics_process(delta):
	position = position.move_toward(goal, 60.0 * delta)


static func build(actor):
	Kit.body(actor)
	Kit.label(actor)
	Kit.sprite(actor, "Garland", {"visible": false})
	Kit.sprite(actor, "Pitchfork")


static func moves():
	return [
		func(actor, _level): actor.goal = Vector2(60, 0),
		func(actor, _level): actor.goal = Vector2(60, 45),
	]
