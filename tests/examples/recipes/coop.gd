extends Node


func _ready() -> void:
	multiplayer.peer_connected.connect(_on_peer_connected)


## Any player may call it.
func rest() -> void:
	_ask_to_rest.rpc_id(1)


func _on_peer_connected(peer: int) -> void:
	if multiplayer.is_server():
		while WorldStateSubsystem.get_reset_operation_state() != WsrfSubsystem.PHASE_IDLE:
			await get_tree().process_frame
		_catch_up.rpc_id(peer, WorldStateSubsystem.export_persistent_snapshot(true))


@rpc("any_peer", "call_local", "reliable")
func _ask_to_rest() -> void:
	if multiplayer.is_server():
		await WorldStateSubsystem.reset_world(WsrfTags.REST).wait()
		_rest_too.rpc()


@rpc("authority", "call_remote", "reliable")
func _rest_too() -> void:
	WorldStateSubsystem.reset_world(WsrfTags.REST)


@rpc("authority", "call_remote", "reliable")
func _catch_up(snapshot: PackedByteArray) -> void:
	WorldStateSubsystem.import_persistent_snapshot(snapshot)
