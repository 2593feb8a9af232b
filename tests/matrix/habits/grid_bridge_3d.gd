extends GridMap
## A bridge that lays or takes up its cells one at a time when a lever is pulled.

const KIND := "puzzle"
const Kit := preload("parts/kit.gd")

@export var span := 6

var extended := false
var working := false


func pull_lever():
	if working:
		return
	working = true
	extended = not extended
	for x in range(1, span + 1):
		set_cell_item(Vector3i(x, 0, 0), 0 if extended else INVALID_CELL_ITEM)
		await get_tree().create_timer(0.15, false).timeout
	working = false


static func build(actor):
	var library := MeshLibrary.new()
	library.create_item(0)
	library.set_item_mesh(0, BoxMesh.new())
	library.set_item_shapes(0, [BoxShape3D.new(), Transform3D.IDENTITY])
	actor.mesh_library = library
	actor.set_cell_item(Vector3i.ZERO, 0)


static func moves():
	var pull = func(actor, _level): actor.pull_lever()
	return [pull, pull, pull]
