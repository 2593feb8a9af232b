extends "test_set_up.gd"
## The same, with actors in 3D.


func _init() -> void:
	super()
	scene = WORKER_3D
