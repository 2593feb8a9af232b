extends CharacterBody2D
## An enemy as games write one, with no regard for WSRF. Its states decide where it goes.

signal damaged(amount: int)
signal died(reward: int)

const Events := preload("events.gd")
const StateMachine := preload("state_machine.gd")

@export var max_health := 100
@export var speed := 60.0
@export var reach := 12.0
@export var reward := 5

var health := 0
var is_alert := false
var direction := Vector2.RIGHT
var home := Vector2.ZERO
var target: Node2D
var loot: Array[String] = ["coin", "fang"]
var resistances := {"blade": 0, "fire": 2}

@onready var machine: StateMachine = $States
@onready var animation: AnimationPlayer = $Animation
@onready var sprite: Sprite2D = $Sprite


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
	sprite.flip_h = direction.x < 0.0
	move_and_slide()


func turn(angle: float) -> void:
	direction = direction.rotated(angle)


func face(node: Node2D) -> void:
	direction = global_position.direction_to(node.global_position)


func can_reach(node: Node2D) -> bool:
	return global_position.distance_to(node.global_position) < reach


func take_hit(damage: int, kind: String, attacker: Node2D) -> void:
	health -= damage - resistances[kind]
	_on_spotted(attacker)
	damaged.emit(damage)
	if health <= 0:
		died.emit(reward)
		queue_free()


func _on_spotted(body: Node2D) -> void:
	target = body
	is_alert = true
