extends Node
## Leads to another level.

const DemoGame := preload("game.gd")

## The scene that becomes the current one.
@export_file_path("*.tscn") var level := ""


func _on_used() -> void:
	DemoGame.find().travel(level)
