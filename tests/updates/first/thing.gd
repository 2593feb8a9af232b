extends Node2D

@export var prize: Resource

var count := 0
