extends Area2D
## A coin whose pickup animation turns its shape off, fades it out and frees it.

const KIND := "pickup"
const Kit := preload("parts/kit.gd")


func _on_body_entered(body):
	body.coins += 1
	get_node("/root/Game").add_score(1)
	$AnimationPlayer.play("pickup")


static func build(actor):
	Kit.body(actor)
	Kit.animation(actor, "spin", 0.8, {"Sprite:scale:x": [1.0, 0.1, 1.0]}, {}, true).autoplay = "spin"
	var tracks := {"Sprite:modulate:a": [1.0, 0.0], "CollisionShape2D:disabled": [true]}
	Kit.animation(actor, "pickup", 0.6, tracks, {0.6: "queue_free"})
	Kit.wire(actor.body_entered, actor._on_body_entered)


static func furnish(level, _actor):
	Kit.hero(level)


static func moves():
	return [
		func(_actor, level): level.get_node("Hero").position.x = 60,
		func(actor, level): level.get_node("Hero").position = actor.position,
	]
