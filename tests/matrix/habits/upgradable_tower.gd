extends Node2D
## A tower whose tier setter widens its range, adds a banner and quickens its shots.

const KIND := "prop"
const Kit := preload("parts/kit.gd")

var targets: Array[Node2D] = []
var tier := 1:
	set = set_tier


func _ready():
	$Range.body_entered.connect(targets.append)
	$Range.body_exited.connect(targets.erase)


func set_tier(value):
	tier = value
	get_node("/root/Game").add_score(-10 * tier)
	$Range/CollisionShape2D.shape.size += Vector2(100, 100)
	$Reload.wait_time *= 0.8
	var banner := ColorRect.new()
	banner.size = Vector2(4, 8)
	banner.position.x = tier * 6
	add_child(banner)


func _on_reload_timeout():
	if targets:
		targets[0].take_damage(1)
		$Bolt.points = [Vector2.ZERO, to_local(targets[0].global_position)]
		create_tween().tween_callback($Bolt.clear_points).set_delay(0.1)


static func build(actor):
	Kit.sprite(actor)
	Kit.area(actor, "Range", Vector2(80, 80))
	Kit.add(actor, Line2D.new(), "Bolt")
	Kit.timer(actor, "Reload", 0.8, "_on_reload_timeout", {"autostart": true})


static func furnish(level, _actor):
	var minion = load("res://matrix/scenes/parts/minion.tscn").instantiate()
	Kit.add(level, minion, "Minion", {"position": Vector2(70, 0), "health": 5})


static func moves():
	return [func(actor, _level): actor.tier += 1, func(actor, _level): actor.tier += 1]
