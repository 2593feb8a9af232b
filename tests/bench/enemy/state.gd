extends Node

var is_active := false

@onready var body: CharacterBody3D = owner
