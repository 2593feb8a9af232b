class_name HabitItem
extends Resource
## A piece of equipment that wears out.

signal broke

@export var title := ""
@export var power := 1
@export var durability := 2


func wear():
	durability -= 1
	if durability == 0:
		broke.emit()


static func build(resource):
	resource.title = "Iron sword"
	resource.power = 4
