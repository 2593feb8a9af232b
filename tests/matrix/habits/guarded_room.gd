extends Node2D
## A room that counts its guards as they leave the tree, and pays when the last is gone.

const KIND := "puzzle"
const Kit := preload("parts/kit.gd")

var guards_left := 0

@onready var game = get_node("/root/Game")


func _ready():
	for guard in $Guards.get_children():
		guards_left += 1
		guard.tree_exited.connect(_on_guard_gone)


func _on_guard_gone():
	if not is_inside_tree():
		return
	guards_left -= 1
	if guards_left == 0:
		$Bars.hide()
		game.add_score(100)


static func build(actor):
	Kit.sprite(actor, "Bars")
	var guards = Kit.add(actor, Node2D.new(), "Guards")
	for i in 2:
		Kit.body(Kit.add(guards, CharacterBody2D.new(), "Guard%d" % i)).position.x = i * 40


static func moves():
	var kill = func(actor, _level):
		if actor.get_node("Guards").get_child_count() > 0:
			actor.get_node("Guards").get_child(0).queue_free()
	return [kill, kill]
