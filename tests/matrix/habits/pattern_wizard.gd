extends Node2D
## A boss whose fight is one long coroutine that calls its attacks by name.

const KIND := "boss"
const Kit := preload("parts/kit.gd")

var health := 3
var pattern := ["_ring", "_teleport", "_rest"]


func begin():
	while health > 0:
		for attack in pattern:
			await call(attack)
			if health <= 0:
				break
	$Smoke.emitting = true
	$Sprite.hide()
	await _wait(0.6)
	queue_free()


func take_damage():
	health -= 1
	if health == 1:
		pattern.erase("_rest")


func _ring():
	for i in 4:
		var bolt = load("res://matrix/scenes/parts/bullet.tscn").instantiate()
		bolt.direction = Vector2.from_angle(i * TAU / 4)
		bolt.position = position
		owner.add_child(bolt)
		await _wait(0.1)


func _teleport():
	await create_tween().tween_property(self, "modulate:a", 0.0, 0.25).finished
	position = Vector2(randi_range(-100, 100), randi_range(-50, 50))
	await create_tween().tween_property(self, "modulate:a", 1.0, 0.25).finished


func _rest():
	await _wait(0.7)


func _wait(seconds):
	await get_tree().create_timer(seconds).timeout


static func build(actor):
	Kit.sprite(actor)
	Kit.add(actor, CPUParticles2D.new(), "Smoke", {"emitting": false, "one_shot": true})


static func moves():
	var strike = func(actor, _level): actor.take_damage()
	return [func(actor, _level): actor.begin(), strike, strike, strike]
