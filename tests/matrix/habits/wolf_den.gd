extends Node2D
## A den that puts its cubs beside itself by deferred calls, and caves in once both are dead.

const KIND := "spawner"
const Kit := preload("parts/kit.gd")

var cubs := []


func _ready():
	for i in 2:
		_whelp.call_deferred(Vector2(40, i * 30))


func _whelp(offset):
	var cub = load("res://matrix/scenes/parts/minion.tscn").instantiate()
	cub.position = position + offset
	cub.died.connect(_on_cub_died.bind(cub))
	get_parent().add_child(cub)
	cubs.append(cub)


func _on_cub_died(cub):
	cubs.erase(cub)
	$Sprite.visible = not cubs.is_empty()


static func build(actor):
	Kit.sprite(actor)


static func moves():
	var kill = func(actor, _level):
		if not actor.cubs.is_empty():
			actor.cubs[0].take_damage(2)
	var lure = func(actor, _level):
		if not actor.cubs.is_empty():
			actor.cubs.back().position.x += 25
	return [lure, kill, kill]
