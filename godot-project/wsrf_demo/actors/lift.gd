extends AnimatableBody3D
## Rides up or down when it is used. Leaving or saving in the middle of a ride never jams it.

const HEIGHT := 1.2
const RIDE_SECONDS := 1.5

## Where it stands, or where its ride began.
var is_up := false
## It cannot be used during a ride.
var is_moving := false


func _on_used() -> void:
	if is_moving:
		return
	is_moving = true
	var ride := create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	ride.tween_property(self, "position:y", 0.0 if is_up else HEIGHT, RIDE_SECONDS)
	ride.tween_callback(_arrive)


func _arrive() -> void:
	is_up = not is_up
	is_moving = false
