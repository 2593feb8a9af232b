extends Node2D

@export var worth := 10
@export var tags: Array[String] = ["red"]
@export var carats := 1

var spin := 2.0

@onready var label: Label = $Count
