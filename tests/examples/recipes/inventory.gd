extends Node

var items: Array[String] = []


func _ready() -> void:
	var options := WsrfRegistrationOptions.new()
	options.policy = WsrfResetPolicy.new()
	options.policy.persistence_mode = WsrfResetPolicy.MODE_PERSISTENT
	WorldStateSubsystem.register_actor(self, options)
