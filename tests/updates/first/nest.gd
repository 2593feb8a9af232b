extends Node2D


func _ready() -> void:
	add_child(load("res://rat.tscn").instantiate())
