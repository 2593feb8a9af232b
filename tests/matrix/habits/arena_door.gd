extends StaticBody2D
## A door that counts the room's enemies once, and opens when as many deaths were announced.

const KIND := "door"
const Kit := preload("parts/kit.gd")

var remaining := 0


func _ready():
	get_node("/root/Game").enemy_died.connect(_on_enemy_died)
	await get_tree().process_frame
	remaining = get_tree().get_node_count_in_group("minions")
	$Label.text = str(remaining)


func _on_enemy_died(_enemy):
	remaining -= 1
	$Label.text = str(remaining)
	if remaining == 0:
		$CollisionShape2D.set_deferred("disabled", true)
		create_tween().tween_property($Sprite, "scale:y", 0.1, 0.5)


static func build(actor):
	Kit.body(actor)
	Kit.label(actor)


static func furnish(level, _actor):
	for i in 2:
		var minion = load("res://matrix/scenes/parts/minion.tscn").instantiate()
		Kit.add(level, minion, "Minion%d" % i, {"position": Vector2(60 + i * 60, 0)})


static func moves():
	return [
		func(_actor, level): level.get_node("Minion0").take_damage(2),
		func(_actor, level): level.get_node("Minion1").take_damage(1),
		func(_actor, level): level.get_node("Minion1").take_damage(1),
	]
