extends Node3D

@export var bullet_scene: PackedScene

var _idle: Array[Node] = []


func _ready() -> void:
	WorldStateSubsystem.world_reset_completed.connect(_recall.unbind(2))
	WorldStateSubsystem.snapshot_imported.connect(_recall.unbind(1))


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		for bullet: Node in _idle:
			bullet.free()


func take() -> Node:
	var bullet: Node = bullet_scene.instantiate() if _idle.is_empty() else _idle.pop_back()
	add_child(bullet)
	return bullet


func give_back(bullet: Node) -> void:
	remove_child(bullet)
	_idle.append(bullet)


func _recall() -> void:
	for bullet: Node in get_children():
		give_back(bullet)
