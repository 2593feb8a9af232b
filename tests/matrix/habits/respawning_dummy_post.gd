extends Marker2D
## A marker that puts a new enemy in its place a while after the last one has left the tree.

const KIND := "spawner"
const Kit := preload("parts/kit.gd")

@export var scene: PackedScene
@export var charges := 3

var current: Node2D


func _ready():
	_spawn.call_deferred()


func _spawn():
	charges -= 1
	current = scene.instantiate()
	current.health += 3 - charges
	current.position = position
	add_sibling(current)
	current.tree_exited.connect(_on_enemy_gone)


func _on_enemy_gone():
	current = null
	if charges == 0:
		queue_free()
	elif is_inside_tree():
		$Delay.start()


static func build(actor):
	actor.scene = load("res://matrix/scenes/parts/minion.tscn")
	Kit.timer(actor, "Delay", 1.0, "_spawn", {"one_shot": true})


static func moves():
	var strike = func(actor, _level):
		if actor.current:
			actor.current.take_damage(3)
	return [strike, strike, strike, strike]
