extends CharacterBody3D
## Guards its post. There is no reset code here: a state node with the enemy preset does it all.

## Its health has run out.
signal died

const DemoBurst := preload("burst.gd")
const DemoPlayer := preload("player.gd")
const DemoProgress := preload("../game/progress.gd")

const STRIKE_RANGE := 1.2
const STRIKE_SECONDS := 0.9

## How many hits it takes.
@export var max_health := 3
## Metres a second.
@export var speed := 2.2
## It fights a player who comes this close to its post.
@export var sight := 3.0
## What killing it earns.
@export var coins := 10

var _wind_up := 0.0

## At zero, the enemy is freed.
@onready var health := max_health

@onready var _post := global_position
@onready var _model: Node3D = $Model
@onready var _health_bar: Node3D = $HealthBar


func _physics_process(delta: float) -> void:
	var player: DemoPlayer = get_tree().get_first_node_in_group(&"player")
	if player.global_position.distance_to(_post) < sight:
		_fight(player, delta)


## Takes one point of health.
func take_hit() -> void:
	health -= 1
	DemoBurst.spawn(self, Color.ORANGE_RED)
	if health > 0:
		_health_bar.scale.x = float(health) / max_health
	else:
		DemoProgress.find().coins += coins
		died.emit()
		queue_free()


func _fight(player: DemoPlayer, delta: float) -> void:
	var gap := player.global_position - global_position
	_model.rotation.y = atan2(gap.x, gap.z)
	if gap.length() > STRIKE_RANGE:
		velocity = gap.normalized() * speed
		move_and_slide()
		return
	_wind_up += delta
	if _wind_up >= STRIKE_SECONDS:
		_wind_up = 0.0
		player.hurt()
