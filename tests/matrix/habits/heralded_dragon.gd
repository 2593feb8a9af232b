extends CharacterBody2D
## A boss that counts itself in the autoload and puts its bar on the screen as it appears.

signal died

const KIND := "boss"
const Kit := preload("parts/kit.gd")
const LEVEL_SCRIPT := preload("parts/dragon_lair.gd")

var health := 20

@onready var bar = get_node("../BossBar")


func _enter_tree():
	get_node("/root/Game").bosses_alive += 1


func _ready():
	get_node("/root/Game").boss_title = "Ember the Old"
	bar.max_value = health
	bar.value = health
	bar.show()


func take_damage(amount):
	health -= amount
	bar.value = health
	if health <= 0:
		bar.hide()
		get_node("/root/Game").boss_title = ""
		get_node("/root/Game").bosses_alive -= 1
		died.emit()
		queue_free()


static func build(actor):
	Kit.body(actor)


static func furnish(level, _actor):
	Kit.add(level, ProgressBar.new(), "BossBar", {"visible": false})


static func moves():
	var strike = func(actor, _level): actor.take_damage(10)
	return [strike, strike]
