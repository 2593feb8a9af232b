extends RefCounted
## The running game: its autoload, its current level, and a clean start for each run.

const Clock := preload("clock.gd")
const ErrorLog := preload("error_log.gd")
const Game := preload("../habits/parts/game.gd")
const Policies := preload("policies.gd")
const Portrait := preload("../portrait.gd")
const Sounds := preload("sounds.gd")

const ELSEWHERE := "res://matrix/scenes/elsewhere.tscn"
const FRAMES_PER_SECOND := 20
## One frame at this speed outlasts any timer.
const FAST_FORWARD := 1e6

var tree: SceneTree = Engine.get_main_loop()
var clock := Clock.new()
var errors := ErrorLog.new()
var policies := Policies.new()
var game := Game.new()
## How many nodes the runs have lost outside the tree.
var leaked_nodes := 0

var _sounds := Sounds.new()
var _residents: Array[Node]


## The autoload is a Persistent actor, as the manual advises, so that saves hold it.
func set_up() -> void:
	for kind: String in ["map", "region"]:
		ProjectSettings.set_setting("navigation/world/%s_use_async_iterations" % kind, false)
	ProjectSettings.set_setting("autoload/Game", "*" + game.get_script().resource_path)
	var state := WsrfStateNode.new()
	state.reset_policy = load("res://addons/wsrf/presets/persistent.tres")
	game.name = "Game"
	game.add_child(state)
	for node: Node in [game, _sounds, clock]:
		tree.root.add_child(node)
	_residents = tree.root.get_children()
	OS.add_logger(errors)
	await clock.frames(2)
	await finish()


func tear_down() -> void:
	OS.remove_logger(errors)
	WorldStateSubsystem.unregister_actor(WorldStateSubsystem.get_stable_id(game))
	for node: Node in [game, _sounds, clock]:
		node.queue_free()
	await tree.process_frame


## Ends a run, and returns its errors. It leaves nothing of the run, so that a cell gives the same
## result alone and among others.
func finish() -> Array[String]:
	# WSRF would otherwise finish the actors' actions as their level goes.
	_forget_records()
	for node in tree.root.get_children():
		if node not in _residents:
			node.free()
	var logged := errors.take()
	for tween in tree.get_processed_tweens():
		tween.kill()
	tree.paused = false
	# The tree's timers cannot be listed or stopped, so they are run out.
	Engine.time_scale = FAST_FORWARD
	await clock.frames(2)
	Engine.time_scale = 1.0
	WorldStateSubsystem.clear_session()
	game.start_over()
	_replace_worlds()
	_free_leaked_nodes()
	await clock.frames(1)
	errors.take()
	return logged


func change_level(path: String) -> void:
	tree.change_scene_to_file(path)
	await tree.scene_changed


## Null once the actor is gone. It may have been carried anywhere in its level.
func actor() -> Node:
	var found := tree.current_scene.find_child("Actor", true, false)
	return null if found == null or found.is_queued_for_deletion() else found


func portrait() -> Dictionary:
	var drawn := Portrait.of({"Level": tree.current_scene, "Game": game})
	drawn["Engine"] = {"time_scale": Engine.time_scale, "paused": tree.paused}
	return drawn


func autoload_values() -> Dictionary:
	var values := {}
	for property in game.get_property_list():
		if property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE:
			values[property.name] = game.get(property.name)
	return values.duplicate(true)


func set_autoload_values(values: Dictionary) -> void:
	var copy := values.duplicate(true)
	for variable: String in copy:
		game.set(variable, copy[variable])


## A release export does not list the nodes outside the tree, so there a leak only shows at exit.
func _free_leaked_nodes() -> void:
	for id in Node.get_orphan_node_ids():
		if is_instance_id_valid(id):
			instance_from_id(id).free()
			leaked_nodes += 1


## The order of contacts depends on what a physics space has held before.
func _replace_worlds() -> void:
	# The viewport still uses the old worlds while it takes the new ones.
	var old: Array[Resource] = [tree.root.world_2d, tree.root.world_3d]
	tree.root.world_2d = World2D.new()
	tree.root.world_3d = World3D.new()
	old.clear()


func _forget_records() -> void:
	var containers := {}
	for id: String in WorldStateSubsystem.get_actor_ids():
		if id != WorldStateSubsystem.get_stable_id(game):
			containers[WorldStateSubsystem.get_record_info(id).container_id] = true
			WorldStateSubsystem.unregister_actor(id)
	containers.erase(WorldStateSubsystem.get_container_id(game))
	for container: String in containers:
		WorldStateSubsystem.forget_container(container)
