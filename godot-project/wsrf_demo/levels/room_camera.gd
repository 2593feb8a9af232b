extends Camera3D
## Frames the hall, and slides over to the cellar while that is loaded.

const DemoRoomStreamer := preload("room_streamer.gd")

## The cellar's streamer.
@export var streamer: DemoRoomStreamer
## How far the camera moves to frame the cellar.
@export var slide := Vector3.ZERO

@onready var _home := position


func _process(delta: float) -> void:
	position = position.lerp(_goal(), 1.0 - exp(-5.0 * delta))


## Goes there without sliding.
func snap() -> void:
	position = _goal()


func _goal() -> Vector3:
	return _home + slide if streamer.room else _home
