extends RefCounted
## Writes actor and level scenes to files and loads them, so that they are what a game's are.
##
## A level is `Cells/Cell<n>/Actor<n>`, and each cell is the region `World.Cell<n>`.

const Profiles := preload("actor_profiles.gd")
const SceneText := preload("scene_text.gd")
const FOLDER := SceneText.FOLDER
const CELL_SIZE := 100
const SPACING := 4
## How actors are set up: with no state node, a default one, or a Persistent one.
const PLAIN := "plain"
const RESETTABLE := "resettable"
const PERSISTENT := "persistent"

var _scenes := {}


static func place_of(index: int) -> Vector3:
	@warning_ignore("integer_division")
	return Vector3(index % CELL_SIZE, 0, index / CELL_SIZE) * SPACING


func actor_scene(profile: String, setup: String, with_particles := false) -> PackedScene:
	var path := "%s/%s %s %s.scn" % [FOLDER, profile, setup, with_particles]
	if path not in _scenes:
		var actor := Profiles.build(profile)
		actor.name = "Actor"
		if with_particles:
			Profiles.add_part(actor, "Particles", GPUParticles3D.new())
		if setup != PLAIN:
			var state := Profiles.add_part(actor, "WsrfStateNode", WsrfStateNode.new())
			if setup == PERSISTENT:
				state.reset_policy = load("res://addons/wsrf/presets/shortcut.tres")
		var scene := PackedScene.new()
		scene.pack(actor)
		actor.free()
		DirAccess.make_dir_recursive_absolute(FOLDER)
		ResourceSaver.save(scene, path)
		_scenes[path] = load(path)
	return _scenes[path]


func level_scene(profile: String, setup: String, count: int) -> PackedScene:
	var key := [profile, setup, count]
	if key not in _scenes:
		_scenes[key] = _level_text(profile, setup, count).save()
	return _scenes[key]


func _level_text(profile: String, setup: String, count: int) -> SceneText:
	# A tenth of the bodies have particles, and all of those with every kind of node.
	var usual := actor_scene(profile, setup, profile == Profiles.LARGEST)
	var tenth := actor_scene(profile, setup, profile not in ["bare", "mesh"])
	var text := SceneText.new()
	text.add("Level", "Node3D")
	if setup != PLAIN:
		text.add("WsrfLevel", "WsrfLevel")
	text.add("Cells", "Node3D")
	var cell := -1
	for index in count:
		if index % CELL_SIZE == 0:
			cell += 1
			var region := "World.Cell%d" % cell
			text.add("Cells/Cell%d" % cell, "Node3D", {"metadata/wsrf_regions": region})
		var place := {"transform": Transform3D(Basis.IDENTITY, place_of(index))}
		text.add("Cells/Cell%d/Actor%d" % [cell, index], tenth if index % 10 == 0 else usual, place)
	return text
