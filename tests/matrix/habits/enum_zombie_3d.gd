extends CharacterBody3D
## A zombie with an enum for a brain, whose corpse sinks into the floor.

enum State { IDLE, CHASE, ATTACK, DEAD }

const KIND := "enemy"
const Kit := preload("parts/kit.gd")

var state := State.IDLE
var health := 20
var windup := 0.0

@onready var player = get_tree().get_first_node_in_group("player")


func _physics_process(delta):
	match state:
		State.CHASE:
			velocity = global_position.direction_to(player.global_position) * 2.5
			move_and_slide()
			if global_position.distance_to(player.global_position) < 1.6:
				state = State.ATTACK
				windup = 0.6
		State.ATTACK:
			windup -= delta
			if windup <= 0.0:
				player.take_damage(1)
				state = State.CHASE


func take_damage(amount):
	if state == State.DEAD:
		return
	health -= amount
	state = State.CHASE
	if health <= 0:
		state = State.DEAD
		$CollisionShape3D.queue_free()
		var tween := create_tween()
		tween.tween_property($Mesh, "rotation:x", PI / 2, 0.3)
		tween.tween_property(self, "position:y", -2.0, 0.8).set_delay(0.4)
		tween.tween_callback(queue_free)


static func build(actor):
	Kit.body(actor)


static func furnish(level, _actor):
	Kit.hero(level, Vector3(5, 0, 0))


static func moves():
	var shoot = func(actor, _level): actor.take_damage(8)
	return [shoot, shoot, shoot]
