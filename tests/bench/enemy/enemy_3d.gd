extends CharacterBody3D
## An enemy as games write one, with no regard for WSRF. Its states decide where it goes.

signal damaged(amount: int)
signal died(reward: int)

const Events := preload("events.gd")
const StateMachine := preload("state_machine.gd")

@export var max_health := 100
@export var speed := 3.0
@export var reach := 0.6
@export var reward := 5

var health := 0
var is_alert := false
var direction := Vector3.RIGHT
var home := Vector3.ZERO
var target: Node3D
var loot: Array[String] = ["coin", "fang"]
var resistances := {"blade": 0, "fire": 2}

@onready var machine: StateMachine = $States
@onready var animation: AnimationPlayer = $Animation
@onready var model: Node3D = $Model


func _ready() -> void:
	health = max_health
	home = position
	$Hurtbox.struck.connect(take_hit)
	$Vision.spotted.connect(_on_spotted)
	var events: Events = get_tree().get_first_node_in_group(Events.GROUP)
	events.alarm_raised.connect(_on_spotted)
	died.connect(events.add_score)
	machine.start(self)


func walk(pace: float) -> void:
	velocity = direction * speed * pace
	model.rotation.y = atan2(direction.x, direction.z)
	move_and_slide()


func turn(angle: float) -> void:
	direction = direction.rotated(Vector3.UP, angle)


func face(node: Node3D) -> void:
	direction = global_position.direction_to(node.global_position)


func can_reach(node: Node3D) -> bool:
	return global_position.distance_to(node.global_position) < reach


func take_hit(damage: int, kind: String, attacker: Node3D) -> void:
	health -= damage - resistances[kind]
	_on_spotted(attacker)
	damaged.emit(damage)
	if health <= 0:
		died.emit(reward)
		queue_free()


func _on_spotted(body: Node3D) -> void:
	target = body
	is_alert = true
