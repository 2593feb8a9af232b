extends Node2D
## A lookout whom the level tells what to watch, and who then keeps an eye on that for good.

const KIND := "enemy"
const SETS_UP_LATE := true
const Kit := preload("parts/kit.gd")
const LEVEL_SCRIPT := preload("parts/watch_post.gd")

var health := 2


func keep_watch(target, reach):
	while true:
		await get_tree().create_timer(0.1).timeout
		$Label.text = "Halt!" if position.distance_to(target.position) < reach else "All quiet"


func take_damage():
	health -= 1
	if health == 0:
		queue_free()


static func build(actor):
	Kit.label(actor)


static func furnish(level, _actor):
	Kit.sprite(level, "Cart", {"position": Vector2(200, 0)})


static func moves():
	var approach = func(_actor, level): level.get_node("Cart").position.x = 40
	var hit = func(actor, _level): actor.take_damage()
	return [approach, hit, hit]
