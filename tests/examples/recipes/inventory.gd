extends Node

var items: Array[String] = []


func _ready() -> void:
	var options := WsrfRegistrationOptions.new()
	options.policy = preload("res://addons/wsrf/presets/persistent.tres")
	WorldStateSubsystem.register_actor(self, options)
