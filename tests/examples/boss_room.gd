extends Node2D
## Keeps the fog up for as long as the boss lives.


func _ready() -> void:
	WorldStateSubsystem.level_restored.connect(_on_level_restored)


func _on_level_restored(container_id: String) -> void:
	if container_id == WorldStateSubsystem.get_container_id(self):
		($Fog as CanvasItem).visible = has_node("Boss")
