extends CharacterBody2D
## A skeleton built from components, which shows damage numbers and may drop a gem.

const KIND := "enemy"
const Kit := preload("parts/kit.gd")
const Health := preload("parts/health_component.gd")


func _on_damaged(amount):
	var number := Label.new()
	number.text = str(amount)
	add_child(number)
	var tween := number.create_tween().set_parallel()
	tween.tween_property(number, "position:y", -30.0, 0.6)
	tween.tween_property(number, "modulate:a", 0.0, 0.6)
	tween.chain().tween_callback(number.queue_free)


func _on_depleted():
	if randf() < 0.8:
		var gem = load("res://matrix/scenes/parts/gem.tscn").instantiate()
		gem.global_position = global_position
		get_parent().call_deferred("add_child", gem)
	$AnimationPlayer.animation_finished.connect(queue_free.unbind(1))
	$AnimationPlayer.play("collapse")


static func build(actor):
	Kit.body(actor)
	Kit.animation(actor, "collapse", 0.7, {"Sprite:scale:y": [1.0, 0.1]})
	var health = Kit.add(actor, Health.new(), "Health", {"maximum": 12})
	Kit.wire(health.damaged, actor._on_damaged)
	Kit.wire(health.depleted, actor._on_depleted)


static func moves():
	var strike = func(actor, _level): actor.get_node("Health").damage(randi_range(4, 5))
	return [strike, strike, strike]
