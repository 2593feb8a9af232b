extends CharacterBody3D
## An enemy as games write one: some numbers, references to its own nodes, and signals.

signal died

const FULL_HEALTH := 100

@export var health := FULL_HEALTH
@export var speed := 3.5

var target: Node3D
var loot: Array[String] = ["coin", "fang"]

@onready var machine := $States
@onready var animation: AnimationPlayer = $Animation


func _ready() -> void:
	$Sight.body_entered.connect(_on_seen)


func take_hit(damage: int) -> void:
	health -= damage
	machine.change_to(&"Chase")
	if health <= 0:
		died.emit()


func _on_seen(body: Node3D) -> void:
	target = body
