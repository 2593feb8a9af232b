extends Node
## Ends sounds by game time. The mixer goes by the wall clock, so `finished` would otherwise come
## in a different frame in each run.

const NEARLY_STILL := 0.00001

## The seconds that each playback has lasted, by its instance id.
var _played := {}
var _players: Array[Node] = []


func _enter_tree() -> void:
	AudioServer.playback_speed_scale = NEARLY_STILL
	get_tree().node_added.connect(_on_node_added)


func _exit_tree() -> void:
	AudioServer.playback_speed_scale = 1.0


func _process(delta: float) -> void:
	for player: Node in _players.duplicate():
		if player in _players and player.playing and player.has_stream_playback():
			_advance(player, delta)


func _on_node_added(node: Node) -> void:
	if node.get_class().begins_with("AudioStreamPlayer"):
		_players.append(node)
		node.tree_exiting.connect(_forget.bind(node), CONNECT_ONE_SHOT)


func _forget(player: Node) -> void:
	_players.erase(player)


func _advance(player: Node, delta: float) -> void:
	var playback: int = player.get_stream_playback().get_instance_id()
	var before: float = _played.get(playback, player.get_playback_position())
	_played[playback] = before + delta * player.pitch_scale
	# A save has to see how far the sound has got.
	AudioServer.lock()
	player.get_stream_playback().seek(fmod(_played[playback], player.stream.get_length()))
	AudioServer.unlock()
	var loops: bool = player.stream.get("loop_mode") or player.stream.get("loop")
	if not loops and _played[playback] >= player.stream.get_length():
		player.stop()
		player.finished.emit()
