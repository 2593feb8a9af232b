extends Node

const BLOODSTAIN := preload("bloodstain.tscn")


func die(level: Node3D, place: Vector3, coins: int) -> void:
	get_tree().call_group(&"bloodstain", &"queue_free")
	for id: String in WorldStateSubsystem.get_actor_ids("Bloodstain"):
		WorldStateSubsystem.unregister_actor(id)  # It may lie in a level that is away.
	var stain: Node3D = BLOODSTAIN.instantiate()
	stain.position = level.to_local(place)
	stain.set_meta(&"coins", coins)
	level.add_child(stain)
	WorldStateSubsystem.reset_world(WsrfTags.PLAYER_DEATH)
