extends Node3D
## A light actor, so that the shape of the world decides the cost.

const FULL_HEALTH := 10

@export var health := FULL_HEALTH

var seat := 0
var belongings: Variant


func on_part_changed() -> void:
	pass
