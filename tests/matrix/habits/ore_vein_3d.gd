extends StaticBody3D
## A rock that rolls its ore and its nuggets when it appears, and loses a nugget per swing.

const KIND := "pickup"
const Kit := preload("parts/kit.gd")
const ORES := {"copper": Color.PERU, "silver": Color.SILVER, "gold": Color.GOLD}

var ore: String
var nuggets: Array[MeshInstance3D] = []


func _ready():
	ore = ORES.keys().pick_random()
	rotation.y = randf() * TAU
	var material := StandardMaterial3D.new()
	material.albedo_color = ORES[ore]
	for i in randi_range(3, 5):
		var nugget := MeshInstance3D.new()
		nugget.mesh = SphereMesh.new()
		nugget.material_override = material
		nugget.position = Vector3(randf() - 0.5, 0.5, randf() - 0.5)
		nugget.scale = Vector3.ONE * randf_range(0.1, 0.3)
		add_child(nugget)
		nuggets.append(nugget)


func mine():
	if nuggets.is_empty():
		return
	nuggets.pop_back().queue_free()
	var flags = get_node("/root/Game").flags
	flags[ore] = flags.get(ore, 0) + 1
	if nuggets.is_empty():
		queue_free()


static func build(actor):
	Kit.body(actor)


static func moves():
	var swing = func(actor, _level): actor.mine()
	return [swing, swing, swing, swing]
