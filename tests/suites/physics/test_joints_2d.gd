extends "test_joints_3d.gd"
## The same rules, with 2D bodies.


func _init() -> void:
	flat = true
