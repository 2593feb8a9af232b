extends Node
## Leads to another level.

## The scene that becomes the current one.
@export_file_path("*.tscn") var level := ""


func _on_used() -> void:
	Game.travel(level)
