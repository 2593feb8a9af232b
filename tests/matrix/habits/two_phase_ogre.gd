extends CharacterBody2D
## A boss that swaps its attack, drops its armor and calls for help at half health.

const KIND := "boss"
const Kit := preload("parts/kit.gd")

var health := 30
var enraged := false

@onready var attack_timer := $AttackTimer


func _ready():
	attack_timer.timeout.connect(_throw)


func take_damage(amount):
	health -= amount
	if health <= 0:
		get_node("/root/Game").flags["ogre_beaten"] = true
		queue_free()
	elif health <= 15 and not enraged:
		enraged = true
		$Armor.queue_free()
		attack_timer.timeout.disconnect(_throw)
		attack_timer.timeout.connect(_leap)
		attack_timer.wait_time = 0.5
		var minion = load("res://matrix/scenes/parts/minion.tscn").instantiate()
		minion.position = position + Vector2(-50, 0)
		get_parent().add_child.call_deferred(minion)


func _throw():
	var rock = load("res://matrix/scenes/parts/bullet.tscn").instantiate()
	rock.position = position
	get_parent().add_child(rock)


func _leap():
	create_tween().tween_property(self, "position:x", 20.0, 0.3).as_relative()


static func build(actor):
	Kit.body(actor)
	Kit.sprite(actor, "Armor")
	Kit.timer(actor, "AttackTimer", 0.9, "", {"autostart": true})


static func moves():
	var strike = func(actor, _level): actor.take_damage(8)
	return [strike, strike, strike, strike]
