extends Node3D
## The first level. The [code]wsrf_regions[/code] metadata here puts all of it in the region Keep.

const DemoDoor := preload("../actors/door.gd")
const DemoLever := preload("../actors/lever.gd")
const DemoRoomCamera := preload("room_camera.gd")
const DemoRoomStreamer := preload("room_streamer.gd")


func _ready() -> void:
	var lever: DemoLever = $Vault/Lever
	var door: DemoDoor = $Vault/Door
	lever.door_id = WorldStateSubsystem.get_stable_id(door)
	door.lever_id = WorldStateSubsystem.get_stable_id(lever)
	WorldStateSubsystem.level_restored.connect(_on_level_restored)


## Only now does the player stand where a save has it, which may be in the cellar.
func _on_level_restored(container_id: String) -> void:
	if container_id == WorldStateSubsystem.get_container_id(self):
		($CellarStreamer as DemoRoomStreamer).update()
		($Camera as DemoRoomCamera).snap()
