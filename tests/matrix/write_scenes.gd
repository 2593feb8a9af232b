extends WsrfTest
## Writes the scene files of the habits. `cargo xtask` runs this in its copy of the project.

const Habit := preload("habit.gd")
const Policies := preload("play/policies.gd")
const Stage := preload("play/stage.gd")
const PARTS := Habit.FOLDER + "/parts"


func run(_args: Array) -> void:
	for path: String in [Policies.OF_ACTOR, Policies.OF_OTHERS]:
		_save(WsrfResetPolicy.new(), path)
	var elsewhere := Node.new()
	elsewhere.name = "Elsewhere"
	_save_scene(elsewhere, Stage.ELSEWHERE)
	var waiting := Habit.names(PARTS)
	while not waiting.is_empty():
		_write_part(waiting.pop_front(), waiting)
	for name in Habit.names():
		var habit := Habit.new(name)
		_write_actor(habit.source, habit.actor_path(), Policies.OF_ACTOR)
		_write_level(habit)


## A part may load other parts as it is built, so those that it names are written first.
func _write_part(name: String, waiting: Array[String]) -> void:
	var script: GDScript = load("%s/%s.gd" % [PARTS, name])
	for other: String in waiting.duplicate():
		if other in waiting and "/parts/%s." % other in script.source_code:
			waiting.erase(other)
			_write_part(other, waiting)
	if not script.has_method("build"):
		return
	var path := "%s/parts/%s" % [Habit.SCENES, name]
	if ClassDB.is_parent_class(script.get_instance_base_type(), "Resource"):
		var resource: Resource = script.new()
		script.build(resource)
		_save(resource, path + ".tres")
	else:
		var is_actor := "KIND" in script.get_script_constant_map()
		_write_actor(script, path + ".tscn", Policies.OF_OTHERS if is_actor else "")


func _write_actor(script: GDScript, path: String, policy: String) -> void:
	var actor: Node = script.new()
	actor.name = path.get_file().get_basename().to_pascal_case()
	script.build(actor)
	if policy:
		_add_state_node(actor, policy)
	_save_scene(actor, path)


## What stands around the actor is made of actors too. Otherwise no operation would keep or
## restore the hero that a habit hurts, and the two sides would go on in different worlds.
func _write_level(habit: Habit) -> void:
	var scene: PackedScene = load(habit.actor_path())
	var actor := scene.instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE)
	actor.name = "Actor"
	var level := Node3D.new() as Node if actor is Node3D else Node2D.new()
	level.name = "Level"
	level.set_script(habit.constant("LEVEL_SCRIPT"))
	level.add_child(actor)
	if habit.source.has_method("furnish"):
		habit.source.furnish(level, actor)
	for child in level.get_children():
		if not child.has_node("WsrfStateNode"):
			_add_state_node(child, Policies.OF_OTHERS)
	var marker := WsrfLevel.new()
	marker.name = "WsrfLevel"
	marker.clear_spawned_on = Policies.REASONS_FOR_ALL
	level.add_child(marker)
	if level.get_script():
		_add_state_node(level, Policies.OF_OTHERS)
	_save_scene(level, habit.level_path())


func _add_state_node(actor: Node, policy: String) -> void:
	var state := WsrfStateNode.new()
	state.name = "WsrfStateNode"
	state.reset_policy = load(policy)
	actor.add_child(state)


func _save_scene(root: Node, path: String) -> void:
	_own_children(root, root)
	var scene := PackedScene.new()
	check_eq(scene.pack(root), OK, path)
	_save(scene, path)
	root.free()


func _own_children(node: Node, root: Node) -> void:
	for child in node.get_children():
		if child.owner == null:
			child.owner = root
		_own_children(child, root)


func _save(resource: Resource, path: String) -> void:
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	check_eq(ResourceSaver.save(resource, path), OK, path)
