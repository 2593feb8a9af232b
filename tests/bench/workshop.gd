extends RefCounted
## Writes actor and level scenes to files and loads them, so that they are what a game's are.
##
## A level is `Cells/Cell<n>/Actor<n>`, and each cell is the region `World.Cell<n>`.

const Profiles := preload("actor_profiles.gd")
const FOLDER := "user://bench"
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
	var path := "%s/level of %d %s %s.tscn" % [FOLDER, count, profile, setup]
	if path not in _scenes:
		var text := _level_text(profile, setup, count)
		FileAccess.open(path, FileAccess.WRITE).store_string(text)
		_scenes[path] = load(path)
	return _scenes[path]


func _level_text(profile: String, setup: String, count: int) -> String:
	# A tenth of the bodies have particles, and all of those with every family.
	var usual := actor_scene(profile, setup, profile == "every family")
	var tenth := actor_scene(profile, setup, profile not in ["bare", "mesh"])
	var lines := PackedStringArray(["[gd_scene format=3]"])
	lines.append('[ext_resource type="PackedScene" path="%s" id="usual"]' % usual.resource_path)
	lines.append('[ext_resource type="PackedScene" path="%s" id="tenth"]' % tenth.resource_path)
	lines.append('[node name="Level" type="Node3D"]')
	if setup != PLAIN:
		lines.append('[node name="WsrfLevel" type="WsrfLevel" parent="."]')
	lines.append('[node name="Cells" type="Node3D" parent="."]')
	var cell := -1
	for index in count:
		if index % CELL_SIZE == 0:
			cell += 1
			lines.append('[node name="Cell%d" type="Node3D" parent="Cells"]' % cell)
			lines.append('metadata/wsrf_regions = "World.Cell%d"' % cell)
		var row := [index, cell, "tenth" if index % 10 == 0 else "usual"]
		lines.append('[node name="Actor%d" parent="Cells/Cell%d" instance=ExtResource("%s")]' % row)
		lines.append("transform = " + var_to_str(Transform3D(Basis.IDENTITY, place_of(index))))
	return "\n".join(lines) + "\n"
