extends RefCounted
## Writes actor and level scenes to files and loads them, so that they are what a game's are.
##
## A level is `Cells/Cell<n>/Actor<n>`, and each cell is the region `World.Cell<n>`.

const EnemyBuilder := preload("enemy/build.gd")
const Profiles := preload("actor_profiles.gd")
const SceneText := preload("scene_text.gd")
const FOLDER := SceneText.FOLDER
const CELL_SIZE := 100
const SPACING := 4
## How actors are set up: with no state node, a default one, a Persistent one, or an enemy's.
const PLAIN := "plain"
const RESETTABLE := "resettable"
const PERSISTENT := "persistent"
## This is also the name of the profile that goes with it.
const ENEMY := "enemy"
const PRESETS := {PERSISTENT: "shortcut", ENEMY: "enemy"}

var _scenes := {}


static func place_of(index: int) -> Vector3:
	@warning_ignore("integer_division")
	return Vector3(index % CELL_SIZE, 0, index / CELL_SIZE) * SPACING


func actor_scene(profile: String, setup: String, with_particles := false) -> PackedScene:
	var path := "%s/%s %s %s.scn" % [FOLDER, profile, setup, with_particles]
	if path not in _scenes:
		var actor := EnemyBuilder.build() if profile == ENEMY else Profiles.build(profile)
		actor.name = "Actor"
		if with_particles:
			Profiles.add_part(actor, "Particles", GPUParticles3D.new())
		if setup != PLAIN:
			var state := Profiles.add_part(actor, "WsrfStateNode", WsrfStateNode.new())
			if setup in PRESETS:
				state.reset_policy = load("res://addons/wsrf/presets/%s.tres" % PRESETS[setup])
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
	var tenth := actor_scene(profile, setup, profile not in ["bare", "mesh", ENEMY])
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
