extends Node3D
## The first level. The [code]wsrf_regions[/code] metadata here puts all of it in the region Keep.


func _ready() -> void:
	var lever: Lever = $Vault/Lever
	var door: Door = $Vault/Door
	lever.door_id = WorldStateSubsystem.get_stable_id(door)
	door.lever_id = WorldStateSubsystem.get_stable_id(lever)
