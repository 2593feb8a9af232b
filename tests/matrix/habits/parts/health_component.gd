class_name HabitHealth
extends Node
## Hit points as a node that anything can be given.

signal damaged(amount)
signal depleted

@export var maximum := 10

var _current := 0


func _ready():
	_current = maximum


func damage(amount):
	if _current <= 0:
		return
	_current -= amount
	damaged.emit(amount)
	if _current <= 0:
		depleted.emit()
