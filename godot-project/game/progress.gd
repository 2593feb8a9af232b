extends Node
## What the player owns. As a Persistent actor, it is in every save and in no reset.

## Won from enemies, crates and chests; dropped on death.
var coins := 0
## Whether the amulet has been taken from the vault.
var has_amulet := false


func _ready() -> void:
	var options := WsrfRegistrationOptions.new()
	options.policy = WsrfResetPolicy.new()
	options.policy.persistence_mode = WsrfResetPolicy.MODE_PERSISTENT
	WorldStateSubsystem.register_actor(self, options)
