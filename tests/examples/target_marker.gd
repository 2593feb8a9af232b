extends Node
## Part of the HUD, and no actor, so nothing mends its variables for it.

var target: Node

var _target_id := ""


func _ready() -> void:
	WorldStateSubsystem.actor_respawned.connect(_on_actor_respawned)


func follow(actor: Node) -> void:
	target = actor
	_target_id = WorldStateSubsystem.get_stable_id(actor)


func _on_actor_respawned(stable_id: String, actor: Node) -> void:
	if stable_id == _target_id:
		target = actor
