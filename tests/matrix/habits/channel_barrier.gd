@tool
extends StaticBody2D
## A barrier that previews itself in the editor, and flips when its channel is switched.

const KIND := "door"
const Kit := preload("parts/kit.gd")

@export var channel := &"red"
@export var raised := true:
	set(value):
		raised = value
		if not is_node_ready():
			await ready
		$Sprite.frame = 0 if raised else 1
		$CollisionShape2D.set_deferred("disabled", not raised)
		if not Engine.is_editor_hint():
			$Clank.play()


func _ready():
	if not Engine.is_editor_hint():
		get_node("/root/Game").switch_flipped.connect(_on_switch_flipped)


func _on_switch_flipped(which):
	if which == channel:
		raised = not raised


static func build(actor):
	actor.channel = &"blue"
	Kit.shape(actor)
	Kit.sprite(actor, "Sprite", {"hframes": 2})
	Kit.sound(actor, "Clank", 0.2)


static func moves():
	var flip = func(_actor, level): level.get_node("/root/Game").switch_flipped.emit(&"blue")
	return [flip, flip, flip]
