extends CPUParticles3D
## A puff of chips that frees itself. It has no state node, so resets and saves ignore it.

const DemoBurst := preload("burst.gd")


## Makes one of colour [param tint] at [param source], which it may outlive.
static func spawn(source: Node3D, tint: Color) -> void:
	var scene: PackedScene = load("res://wsrf_demo/actors/burst.tscn")
	var burst: DemoBurst = scene.instantiate()
	burst.color = tint
	burst.position = source.global_position + Vector3.UP * 0.7
	source.get_tree().current_scene.add_child(burst)
	burst.restart()
