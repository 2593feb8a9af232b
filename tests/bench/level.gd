extends RefCounted
## One of the workshop's levels, which can be loaded, disturbed and inspected.

const Workshop := preload("workshop.gd")
const NUDGE := Vector3(0, 2, 0)
const FLOOR_HEIGHT := 50

static var _floors_taken := 0

var root: Node3D
var count: int

var _scene: PackedScene
var _height: float
var _tree: SceneTree = Engine.get_main_loop()


func _init(scene: PackedScene, actor_count: int) -> void:
	_scene = scene
	count = actor_count
	# Levels share one physics space, so each gets a floor of its own.
	_floors_taken += 1
	_height = _floors_taken * FLOOR_HEIGHT


func enter() -> void:
	root = _scene.instantiate()
	root.position.y = _height
	_tree.root.add_child(root)


## Frees it and drops its records, so that the next `enter` is a first load.
func discard() -> void:
	var remembered := root.has_node("WsrfLevel")
	var container := WorldStateSubsystem.get_container_id(root)
	root.free()
	if remembered:
		WorldStateSubsystem.forget_container(container)


func actors() -> Array[Node]:
	var found: Array[Node] = []
	for cell in root.get_node("Cells").get_children():
		found.append_array(cell.get_children())
	return found


## Moves one actor in `stride`, and wounds it if it has a script.
func disturb(stride := 10) -> void:
	var all := actors()
	# Starting at the end of a stride keeps clear of the tenth that has particles.
	for index in range(stride - 1, count, stride):
		all[index].position += NUDGE
		if all[index].get_script() != null:
			all[index].health -= 10
			all[index].loot.pop_back()


## How many actors are missing or not as authored.
func wrong_actors() -> int:
	var all := actors()
	var wrong := count - all.size()
	for index in all.size():
		var actor := all[index]
		var wounded: bool = actor.get_script() and (actor.health != 100 or actor.loot.size() != 2)
		wrong += int(wounded or not actor.position.is_equal_approx(Workshop.place_of(index)))
	return wrong
