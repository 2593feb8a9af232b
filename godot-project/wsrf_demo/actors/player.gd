extends CharacterBody3D
## The hero. Its preset answers only to a death, which puts it back by the bonfire in full health.

const DemoBurst := preload("burst.gd")
const DemoGame := preload("../game/game.gd")

const MAX_HEALTH := 8
const SPEED := 5.5
const SHOVE := 5.0
const SWING_SECONDS := 0.25

## At zero, the player dies.
var health := MAX_HEALTH
## Metres a second. A status effect may change it.
var speed := SPEED

var _swing_left := 0.0

@onready var _model: Node3D = $Model
@onready var _sword: Node3D = $Model/Sword
@onready var _reach: Area3D = $Reach
@onready var _swish: AudioStreamPlayer = $Swish


func _physics_process(delta: float) -> void:
	var input := Input.get_vector(&"move_left", &"move_right", &"move_up", &"move_down")
	velocity = Vector3(input.x * speed, velocity.y, input.y * speed) + get_gravity() * delta
	move_and_slide()
	if input:
		_model.rotation.y = lerp_angle(_model.rotation.y, atan2(input.x, input.y), 15.0 * delta)
	_swing_left = move_toward(_swing_left, 0.0, delta)
	_sword.rotation.y = TAU * _swing_left / SWING_SECONDS
	if health <= 0:
		DemoGame.find().die(global_position)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"attack") and _swing_left == 0.0:
		_swing()
	elif event.is_action_pressed(&"give_up"):
		health = 0


## Takes one point of health.
func hurt() -> void:
	health -= 1
	DemoBurst.spawn(self, Color.CRIMSON)


## Gives all health back.
func heal() -> void:
	health = MAX_HEALTH


func _swing() -> void:
	_swing_left = SWING_SECONDS
	_swish.play()
	for body: Node3D in _reach.get_overlapping_bodies():
		if body is RigidBody3D:
			var away := global_position.direction_to(body.global_position)
			(body as RigidBody3D).apply_central_impulse((away + Vector3.UP * 0.6) * SHOVE)
		elif body.has_method(&"take_hit"):
			body.call(&"take_hit")
