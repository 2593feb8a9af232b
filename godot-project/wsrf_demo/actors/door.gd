extends StaticBody3D
## Swings when its lever is pulled, or gives way to the sword. It knows the lever by Stable ID.

const DemoBurst := preload("burst.gd")
const DemoGame := preload("../game/game.gd")
const DemoLever := preload("lever.gd")

const OPEN_ANGLE := PI / 2.0

## How many more hits it takes.
@export var health := 3

## The Stable ID of its lever.
var lever_id := ""
## Which way it is swinging.
var is_open := false


func _physics_process(delta: float) -> void:
	rotation.y = move_toward(rotation.y, OPEN_ANGLE if is_open else 0.0, 4.0 * delta)


func _wsrf_capture_state() -> Dictionary:
	return {"lever_id": lever_id, "is_open": is_open}


func _wsrf_restore_state(state: Dictionary) -> void:
	lever_id = state["lever_id"]
	is_open = state["is_open"]


## Its lever, or [code]null[/code] while that is destroyed.
func find_lever() -> DemoLever:
	return WorldStateSubsystem.find_loaded_actor(lever_id) as DemoLever


## Takes one point of health.
func take_hit() -> void:
	health -= 1
	DemoBurst.spawn(self, Color.BURLYWOOD)
	if health <= 0:
		queue_free()


func _on_used() -> void:
	DemoGame.find().announce(
		"The lever works this door." if find_lever() else "Its lever is broken."
	)
