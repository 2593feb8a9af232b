extends CharacterBody2D
## A hen who puts her chicks beside her at the start, and follows a player who feeds her.

const KIND := "npc"
const Kit := preload("parts/kit.gd")

var chicks := []
var friend: WeakRef


func _ready():
	var ahead: Node2D = self
	for i in 3:
		var chick = load("res://matrix/scenes/parts/hatchling.tscn").instantiate()
		chick.leader = ahead
		chick.position = position + Vector2(-15 * (i + 1), 0)
		chick.tree_exiting.connect(func(): chicks.erase(chick))
		get_parent().add_child.call_deferred(chick)
		chicks.append(chick)
		ahead = chick


func _physics_process(_delta):
	var target = friend.get_ref() if friend else null
	if target and position.distance_to(target.position) > 30.0:
		velocity = position.direction_to(target.position) * 60.0
		move_and_slide()


func feed(by):
	friend = weakref(by)


static func build(actor):
	Kit.body(actor)


static func furnish(level, _actor):
	Kit.hero(level)


static func moves():
	return [
		func(actor, level): actor.feed(level.get_node("Hero")),
		func(actor, _level): actor.chicks.back().queue_free(),
		func(_actor, level): level.get_node("Hero").position.y = 120,
	]
