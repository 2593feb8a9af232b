extends RefCounted
## Writes the scene files of an enemy and of its level, with WSRF or without it.

const Events := preload("../enemy/events.gd")
const SceneText := preload("../scene_text.gd")
const ROW_LENGTH := 20
const PIXELS_APART := 80.0
const METRES_APART := 4.0
const PLAYER_LAYER := 4
## The player stands between four enemies, so that a few vision areas have something in them.
const PLAYER_CELL := Vector2(2.5, 2.5)

var enemy: PackedScene
var level: PackedScene
## Where each enemy starts, by its name.
var places := {}

var _dimensions: int


## With no policy, neither scene has a node of WSRF.
func _init(dimensions: int, count: int, policy: WsrfResetPolicy) -> void:
	_dimensions = dimensions
	for index in count:
		var cell := Vector2(index % ROW_LENGTH, floori(index / float(ROW_LENGTH)))
		places["Enemy%d" % index] = _place_of(cell)
	enemy = _write_enemy(policy)
	level = _write_level(policy != null)


## The enemy is packed again on both sides, since an inherited scene would slow only one of them.
func _write_enemy(policy: WsrfResetPolicy) -> PackedScene:
	var root: Node = load("res://bench/enemy/enemy_%dd.tscn" % _dimensions).instantiate()
	var variant := "plain"
	if policy != null:
		variant = "recreate %d" % policy.recreate
		var state := WsrfStateNode.new()
		state.name = "WsrfStateNode"
		state.reset_policy = policy
		root.add_child(state)
		state.owner = root
	var scene := PackedScene.new()
	scene.pack(root)
	root.free()
	return _save(scene, "enemy %dd %s.scn" % [_dimensions, variant])


func _write_level(has_wsrf: bool) -> PackedScene:
	var text := SceneText.new()
	text.add("Level", "Node%dD" % _dimensions)
	if has_wsrf:
		text.add("WsrfLevel", "WsrfLevel")
	text.add("Events", "Node", {"script": Events})
	var player := {"position": _place_of(PLAYER_CELL), "collision_layer": PLAYER_LAYER}
	text.add("Player", "CharacterBody%dD" % _dimensions, player)
	var shape: Resource = CircleShape2D.new() if _dimensions == 2 else SphereShape3D.new()
	shape = _save(shape, "player %dd.res" % _dimensions)
	text.add("Player/Shape", "CollisionShape%dD" % _dimensions, {"shape": shape})
	text.add("Enemies", "Node%dD" % _dimensions)
	for name: String in places:
		text.add("Enemies/" + name, enemy, {"position": places[name]})
	return text.save()


func _place_of(cell: Vector2) -> Variant:
	if _dimensions == 2:
		return cell * PIXELS_APART
	return Vector3(cell.x, 0, cell.y) * METRES_APART


func _save(resource: Resource, file: String) -> Resource:
	var path := SceneText.FOLDER.path_join(file)
	DirAccess.make_dir_recursive_absolute(SceneText.FOLDER)
	ResourceSaver.save(resource, path)
	return load(path)
