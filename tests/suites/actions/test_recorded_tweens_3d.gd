extends "test_recorded_tweens.gd"
## The same, with actors in 3D.


func _init() -> void:
	super()
	scene = WORKER_3D
