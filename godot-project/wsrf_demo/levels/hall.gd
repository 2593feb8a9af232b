extends Node3D
## The first level. The [code]wsrf_regions[/code] metadata here puts all of it in the region Keep.

const DemoDoor := preload("../actors/door.gd")
const DemoLever := preload("../actors/lever.gd")


func _ready() -> void:
	var lever: DemoLever = $Vault/Lever
	var door: DemoDoor = $Vault/Door
	lever.door_id = WorldStateSubsystem.get_stable_id(door)
	door.lever_id = WorldStateSubsystem.get_stable_id(lever)
