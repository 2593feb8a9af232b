extends "fixtures/barracks_test.gd"
## A respawn gives back what the author placed: the whole level looks as it did when it loaded.


func test_an_instance_keeps_its_overrides_and_added_children() -> void:
	await _check_respawn_is_faithful(load(BARRACKS), ["Yard/Instanced"])


func test_an_instance_of_an_inherited_scene_keeps_every_layer() -> void:
	await _check_respawn_is_faithful(load(BARRACKS), ["Yard/Inherited"])


func test_an_inline_actor_is_rebuilt() -> void:
	await _check_respawn_is_faithful(load(BARRACKS), ["Yard/Inline"])


func test_editable_children_keep_their_overrides() -> void:
	await _check_respawn_is_faithful(load(BARRACKS), ["Yard/Editable"])


func test_actors_of_a_nested_scene_keep_that_scenes_overrides() -> void:
	await _check_respawn_is_faithful(load(BARRACKS), ["Tower/Lookout", "Tower/Archer"])


func test_actors_of_a_nested_scene_keep_the_levels_overrides_too() -> void:
	await _check_respawn_is_faithful(load(BARRACKS), ["Keep/Lookout", "Keep/Archer"])


func test_actors_that_point_at_each_other_respawn_together() -> void:
	await _check_respawn_is_faithful(load(BARRACKS), GUARDS)


func test_actors_of_an_inherited_level_keep_its_overrides() -> void:
	await _check_respawn_is_faithful(load(FOLDER + "barracks_at_night.tscn"), GUARDS)


func test_actors_of_a_level_with_no_scene_file_respawn() -> void:
	await _check_respawn_is_faithful(load(BARRACKS).duplicate(), GUARDS)


func test_what_code_set_between_instantiating_the_level_and_adding_it_is_kept() -> void:
	level = load(BARRACKS).instantiate()
	at("Yard/Instanced").rank = 50
	await begin()
	await respawn(["Yard/Instanced"])
	check_eq(at("Yard/Instanced").rank, 100)


func test_a_respawned_actor_keeps_its_stable_id() -> void:
	await open(BARRACKS)
	var ids := GUARDS.map(func(path): return id_of(at(path)))
	await respawn(GUARDS)
	check_eq(GUARDS.map(func(path): return id_of(at(path))), ids)
	check_eq(ids.map(WorldStateSubsystem.find_loaded_actor), GUARDS.map(at))


func test_a_respawned_actor_enters_the_tree_once_at_its_baseline_place() -> void:
	await open(BARRACKS)
	at("Yard/Instanced").position = Vector3(7, 7, 7)
	state_of(at("Yard/Instanced")).capture_baseline()
	at("Yard/Instanced").position = Vector3.ZERO
	Journal.clear()
	await respawn(["Yard/Instanced", "Yard/Inline"])
	check_eq(Journal.take("entered Instanced"), [Vector3(7, 7, 7)])
	check_eq(Journal.take("entered Inline"), [Vector3(6, 0, 0)])


func test_multiplayer_authority_is_kept() -> void:
	level = load(BARRACKS).instantiate()
	at("Yard/Instanced").set_multiplayer_authority(7)
	at("Yard/Instanced/Torch").set_multiplayer_authority(9)
	await begin()
	await respawn(["Yard/Instanced"])
	for part in [["", 7], ["/Cloak", 7], ["/Torch", 9]]:
		check_eq(at("Yard/Instanced" + part[0]).get_multiplayer_authority(), part[1], part[0])


func test_a_respawned_actor_shares_no_local_material() -> void:
	await open(BARRACKS)
	var paths := ["Yard/Instanced", "Yard/Inherited", "Yard/Editable"]
	for path: String in paths:
		at(path + "/Cloak").material_override.albedo_color = Color.BLACK
	await respawn(paths)
	at("Yard/Instanced/Cloak").material_override.albedo_color = Color.WHITE
	check_eq(at("Yard/Inherited/Cloak").material_override.albedo_color, Color.BLUE)
	check_eq(at("Yard/Editable/Cloak").material_override.albedo_color, Color.RED)


func _check_respawn_is_faithful(scene: PackedScene, paths: Array) -> void:
	level = await enter(scene.instantiate())
	var fresh := Portrait.new(level)
	var first_sight := _what_ready_saw(paths)
	for lap in 2:
		for path: String in paths:
			at(path).route.append(Vector3.INF)
			at(path).torch.omni_range = 99.0
		await respawn(paths)
		await frames()
		check_eq(Portrait.new(level).differences_from(fresh), [], "lap %d" % lap)
		var sight := _what_ready_saw(paths)
		for path: String in paths:
			check_eq(sight[path], first_sight[path], "what _ready saw in " + path)


func _what_ready_saw(paths: Array) -> Dictionary:
	var sight := {}
	for path: String in paths:
		sight[path] = Journal.take("ready " + path)
		check_eq(sight[path].size(), 1, "runs of _ready in " + path)
	return sight
