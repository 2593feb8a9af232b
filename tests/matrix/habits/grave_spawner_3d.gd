extends Node3D
## A grave that keeps up to three ghouls in the level, and can be destroyed.

const KIND := "spawner"
const Kit := preload("parts/kit.gd")

var risen := 0


func _on_timer_timeout():
	$Timer.wait_time = randf_range(0.5, 1.0)
	if risen >= 3:
		return
	var ghoul = load("res://matrix/scenes/parts/ghoul_3d.tscn").instantiate()
	ghoul.grave = self
	ghoul.speed = randf_range(1.5, 2.5)
	ghoul.transform = $Spots.get_children().pick_random().global_transform
	get_node("../Enemies").add_child(ghoul)
	risen += 1


static func build(actor):
	Kit.mesh(actor)
	Kit.timer(actor, "Timer", 0.3, "_on_timer_timeout", {"autostart": true})
	var spots = Kit.add(actor, Node3D.new(), "Spots")
	for i in 3:
		Kit.add(spots, Marker3D.new(), "Spot%d" % i, {"position": Vector3(i * 2, 0, -2)})


static func furnish(level, _actor):
	Kit.add(level, Node3D.new(), "Enemies")


static func moves():
	var kill_one = func(_actor, level):
		var ghoul = level.get_tree().get_first_node_in_group("ghouls")
		if ghoul:
			ghoul.die()
	return [kill_one, kill_one, func(actor, _level): actor.queue_free()]
