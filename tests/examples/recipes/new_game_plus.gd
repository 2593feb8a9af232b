extends Node

var cycle := 0
var weapons: Array[String] = []
var door_keys: Array[String] = []


func _ready() -> void:
	var options := WsrfRegistrationOptions.new()
	options.policy = WsrfResetPolicy.new()
	options.policy.persistence_mode = WsrfResetPolicy.MODE_PERSISTENT
	WorldStateSubsystem.register_actor(self, options)


func start_next_cycle(first_level: String) -> void:
	var next_cycle := cycle + 1
	var kept := weapons.duplicate()
	await WorldStateSubsystem.clear_session().wait()
	cycle = next_cycle
	weapons.assign(kept)
	get_tree().change_scene_to_file(first_level)
