extends CharacterBody2D
## A small enemy that paces, and tells its spawner when it dies.

signal died

const KIND := "enemy"
const Kit := preload("kit.gd")

@export var health := 2

var heading := 1.0


func _physics_process(delta):
	position.x += heading * 20.0 * delta


func take_damage(amount):
	health -= amount
	if health <= 0:
		died.emit()
		get_node("/root/Game").enemy_died.emit(self)
		queue_free()


func _on_turn_timeout():
	heading = -heading


static func build(node):
	Kit.body(node)
	node.add_to_group("minions", true)
	Kit.timer(node, "Turn", 0.9, "_on_turn_timeout", {"autostart": true})
