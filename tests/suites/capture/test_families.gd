extends "fixtures/actor_test.gd"
## Each listed property, alone: on an actor's root and on a component, from its default and to it.
## It must come back by a reset, come back by a save, and count as a change for `recreate`.

const Assets := preload("fixtures/assets.gd")
const PLACEMENT_2D := {
	"position": Vector2(3, 4),
	"rotation": 0.5,
	"scale": Vector2(2, 3),
	"visible": false,
	"top_level": true,
	"modulate": Color.RED,
	"self_modulate": Color.BLUE,
	"z_index": 7,
}
const RIGID_BODY := {"freeze": true, "freeze_mode": 1, "mass": 7.0, "gravity_scale": 0.25}
const PARTICLES := {"amount": 21, "lifetime": 3.5, "one_shot": true, "emitting": false}

var _cases := []


func test_process_mode_is_captured() -> void:
	_list(["Node", "Node2D", "Node3D", "Control"], {"process_mode": Node.PROCESS_MODE_DISABLED})
	await _check_cases()


func test_3d_placement_is_captured() -> void:
	_list(
		["Node3D", "MeshInstance3D", "Area3D"],
		{
			"position": Vector3(1, 2, 3),
			"rotation": Vector3(0.1, 0.2, 0.3),
			"scale": Vector3(2, 2, 2),
			"visible": false,
			"top_level": true,
		}
	)
	await _check_cases()


func test_2d_placement_is_captured() -> void:
	_list(["Node2D", "Sprite2D", "Area2D"], PLACEMENT_2D)
	_list(["Node2D"], {"skew": 0.3})
	await _check_cases()


func test_control_placement_is_captured() -> void:
	_list(["Control", "ColorRect"], PLACEMENT_2D.merged({"size": Vector2(50, 60)}))
	await _check_cases()


func test_materials_of_2d_nodes_and_sprites_are_captured() -> void:
	_list(["Sprite2D", "ColorRect"], {"material": CanvasItemMaterial.new()})
	_list(["Sprite3D"], {"material_override": StandardMaterial3D.new()})
	await _check_cases()


func test_layers_and_masks_are_captured() -> void:
	for kind in ["Area", "StaticBody", "AnimatableBody", "CharacterBody", "RigidBody"]:
		_list(_twins(kind), {"collision_layer": 6, "collision_mask": 1 << 31})
	await _check_cases()


func test_shapes_polygons_and_areas_are_captured() -> void:
	_list(_twins("CollisionShape") + _twins("CollisionPolygon"), {"disabled": true})
	_list(["CollisionShape3D"], {"shape": SphereShape3D.new()})
	_list(["CollisionShape2D"], {"shape": CircleShape2D.new()})
	_list(_twins("Area"), {"monitoring": false, "monitorable": false})
	await _check_cases()


func test_casts_are_captured() -> void:
	var cast := {"enabled": false, "collision_mask": 12}
	_list(_twins("RayCast"), cast)
	_list(["ShapeCast3D"], cast.merged({"shape": SphereShape3D.new()}), {"shape": BoxShape3D.new()})
	_list(
		["ShapeCast2D"],
		cast.merged({"shape": CircleShape2D.new()}),
		{"shape": CapsuleShape2D.new()}
	)
	await _check_cases()


func test_rigid_body_settings_are_captured() -> void:
	_list(_twins("RigidBody"), RIGID_BODY.merged({"lock_rotation": true}))
	_list(["RigidBody3D"], {"constant_force": Vector3.UP, "constant_torque": Vector3.RIGHT})
	_list(["RigidBody2D"], {"constant_force": Vector2.UP, "constant_torque": 2.0})
	for lock in ["linear_x", "linear_y", "linear_z", "angular_x", "angular_y", "angular_z"]:
		_list(["RigidBody3D"], {"axis_lock_" + lock: true})
	await _check_cases()


func test_velocities_of_kinematic_and_static_bodies_are_captured() -> void:
	_list(["CharacterBody3D"], {"velocity": Vector3(1, 2, 3)})
	_list(["CharacterBody2D"], {"velocity": Vector2(1, 2)})
	_list(
		["StaticBody3D", "AnimatableBody3D"],
		{"constant_linear_velocity": Vector3.UP, "constant_angular_velocity": Vector3.BACK}
	)
	_list(
		["StaticBody2D", "AnimatableBody2D"],
		{"constant_linear_velocity": Vector2.UP, "constant_angular_velocity": 2.0}
	)
	await _check_cases()


func test_mesh_instances_are_captured() -> void:
	expect_warning("that has no file")
	_list(
		["MeshInstance3D"],
		{
			"mesh": SphereMesh.new(),
			"skin": Skin.new(),
			"material_override": StandardMaterial3D.new(),
			"material_overlay": StandardMaterial3D.new(),
			"surface_material_override/0": StandardMaterial3D.new(),
			"layers": 5,
			"cast_shadow": GeometryInstance3D.SHADOW_CASTING_SETTING_OFF,
			"transparency": 0.5,
		},
		{"mesh": BoxMesh.new()}
	)
	await _check_cases()


func test_sprites_are_captured() -> void:
	expect_warning("that has no file")
	var looks := {"frame": 2, "flip_h": true, "flip_v": true}
	_list(
		_twins("Sprite"),
		looks.merged({"texture": Assets.texture()}),
		{"texture": Assets.texture(), "hframes": 4}
	)
	_list(
		_twins("AnimatedSprite"),
		looks.merged({"animation": &"run"}),
		{"sprite_frames": Assets.sprite_frames()}
	)
	await _check_cases()


func test_lights_are_captured() -> void:
	_list(
		["OmniLight3D", "SpotLight3D", "DirectionalLight3D"],
		{"light_color": Color.RED, "light_energy": 4.0, "visible": false}
	)
	_list(
		["PointLight2D", "DirectionalLight2D"],
		{"color": Color.RED, "energy": 4.0, "enabled": false}
	)
	await _check_cases()


func test_audio_settings_are_captured() -> void:
	expect_warning("that has no file")
	AudioServer.add_bus()
	AudioServer.set_bus_name(1, "Cave")
	_list(
		["AudioStreamPlayer"] + _twins("AudioStreamPlayer"),
		{
			"stream": Assets.sound(),
			"volume_db": -9.0,
			"pitch_scale": 1.5,
			"bus": &"Cave",
			"autoplay": true,
		}
	)
	await _check_cases()
	AudioServer.remove_bus(1)


func test_particle_settings_are_captured() -> void:
	_list(_twins("GPUParticles") + _twins("CPUParticles"), PARTICLES)
	_list(_twins("GPUParticles"), {"process_material": ParticleProcessMaterial.new()})
	_list(["GPUParticles3D"], {"draw_passes": 3, "draw_pass_1": QuadMesh.new()})
	_list(["GPUParticles3D"], {"draw_pass_2": QuadMesh.new()}, {"draw_passes": 2})
	await _check_cases()


func test_timer_and_animation_settings_are_captured() -> void:
	expect_warning("that has no file")
	_list(["Timer"], {"wait_time": 9.0, "one_shot": true})
	_list(["AnimationPlayer"], {"speed_scale": 2.5})
	_list(["AnimationTree"], {"active": false, "tree_root": AnimationNodeBlendTree.new()})
	await _check_cases()


func _twins(stem: String) -> Array:
	return [stem + "3D", stem + "2D"]


## `unusual` holds a value other than the default for each property; `given` is set beforehand.
func _list(classes: Array, unusual: Dictionary, given := {}) -> void:
	for native: String in classes:
		for property: String in unusual:
			for starts_unusual in [false, true]:
				for path in [".", "Part"]:
					var node: Node = ClassDB.instantiate(native)
					for setting: String in given:
						node.set(setting, given[setting])
					var values := [node.get(property), unusual[property]]
					if starts_unusual:
						values.reverse()
					node.set(property, values[0])
					var name := "%s%d" % [native, _cases.size()]
					place(node if path == "." else holding(path, node), name)
					_cases.append(_case(name, path, property, values))


func _case(actor: String, path: String, property: String, values: Array) -> Dictionary:
	return {
		"actor": actor,
		"path": actor.path_join(path),
		"property": property,
		"baseline": values[0],
		"changed": values[1],
		"plain": not (values[0] is Object or values[1] is Object),
	}


func _check_cases() -> void:
	# Paused, so that nothing falls or plays and the listed property is the only change.
	tree.paused = true
	await begin()
	var plain := _cases.filter(func(case): return case.plain)

	_change_all()
	_expect(_cases, "changed", "once changed")
	check_eq(rest_cleanly().restored, _cases.size(), "restored in place")
	_expect(_cases, "baseline", "after a reset")

	for case in _cases:
		var policy := WsrfResetPolicy.new()
		policy.recreate = WsrfResetPolicy.RECREATE_IF_CHANGED
		# Otherwise the load below would give an actor that is recreated its baseline.
		policy.on_return = WsrfResetPolicy.RETURN_AS_LEFT
		state_of(at(case.actor)).reset_policy = policy
	check_eq(rest_cleanly().respawned, 0, "recreated with nothing changed")
	_change_all()
	check_eq(rest_cleanly().respawned, _cases.size(), "recreated for the one change")
	_expect(plain, "baseline", "after a respawn")

	_change_all()
	check_eq(rest_and_load_back().errors, [], "errors of the import")
	_expect(plain, "changed", "after loading a save")


func _change_all() -> void:
	for case in _cases:
		at(case.path).set(case.property, case.changed)


func _expect(cases: Array, which: String, moment: String) -> void:
	for case in cases:
		var what := "%s:%s %s" % [case.path, case.property, moment]
		check(not is_same(case.baseline, case.changed), what + " is no change")
		check_near(at(case.path).get(case.property), case[which], 0.0001, what)
