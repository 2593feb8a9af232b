extends Node2D
## A portal that lets its minions into the level a moment after it appears.

const KIND := "spawner"
const SETS_UP_LATE := true
const Kit := preload("parts/kit.gd")

var alive := 0


func _ready():
	await get_tree().create_timer(0.2).timeout
	for i in 2:
		var minion = load("res://matrix/scenes/parts/minion.tscn").instantiate()
		minion.position = position + Vector2(30, i * 30)
		minion.died.connect(_on_minion_died)
		add_sibling(minion)
		alive += 1


func _on_minion_died():
	alive -= 1
	if alive == 0:
		$Sprite.hide()


static func build(actor):
	Kit.sprite(actor)


static func moves():
	var kill = func(_actor, level):
		var minion = level.get_tree().get_first_node_in_group("minions")
		if minion:
			minion.take_damage(2)
	return [kill, kill]
