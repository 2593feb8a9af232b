extends "fixtures/actor_test.gd"
## A reset restores the resources that only its actors hold, and only points at bulk data.

const Assets := preload("fixtures/assets.gd")
const Goblin := preload("fixtures/goblin.gd")
const Stats := preload("fixtures/stats.gd")
const KEEP := "res://suites/capture/fixtures/keep.tscn"


func test_a_duplicated_resource_is_restored_in_place() -> void:
	await open(KEEP)
	var stats: Stats = at("Knight").stats
	for _round in 2:
		stats.health = 1
		stats.wounds = 4
		stats.perks.append("limping")
		rest_cleanly()
		check_eq(at("Knight").stats, stats)
		check_eq([stats.health, stats.wounds, stats.perks], [30, 0, []])


func test_a_replaced_resource_returns_with_its_values() -> void:
	await open(KEEP)
	var stats: Stats = at("Knight").stats
	stats.health = 1
	at("Knight").stats = Stats.new()
	rest_cleanly()
	check_eq([at("Knight").stats, stats.health], [stats, 30])


func test_own_resources_inside_resources_and_arrays_are_restored() -> void:
	var goblin := place(Goblin.new())
	goblin.stats = Stats.new()
	goblin.stats.armour = Stats.new()
	goblin.anything = [{"ring": Stats.new()}]
	await begin()
	goblin.stats.armour.health = 1
	goblin.anything[0].ring.health = 2
	rest_cleanly()
	check_eq([goblin.stats.armour.health, goblin.anything[0].ring.health], [10, 10])


func test_a_material_local_to_the_scene_is_restored_though_it_emits_no_change() -> void:
	await open(KEEP)
	at("Knight").material_override.albedo_color = Color.RED
	rest_cleanly()
	check_eq(at("Knight").material_override.albedo_color, Color.BLUE)


func test_a_shape_of_the_actors_own_regains_its_size() -> void:
	var collider := place(CollisionShape3D.new())
	collider.shape = CapsuleShape3D.new()
	await begin()
	collider.shape.height = 0.4
	rest_cleanly()
	check_near([collider.shape.height, collider.shape.radius], [2.0, 0.5])


func test_a_shader_parameter_of_an_own_material_is_restored() -> void:
	var material := ShaderMaterial.new()
	material.shader = Shader.new()
	material.shader.code = "shader_type spatial; uniform float dissolve = 0.0;"
	material.set_shader_parameter("dissolve", 0.25)
	place(MeshInstance3D.new()).material_override = material
	await begin()
	material.set_shader_parameter("dissolve", 1.0)
	rest_cleanly()
	check_eq(material.get_shader_parameter("dissolve"), 0.25)


func test_a_hit_flash_in_a_sprites_own_material_is_undone_and_saved() -> void:
	expect_warning("Shader that has no file")
	var material := ShaderMaterial.new()
	material.shader = Shader.new()
	material.shader.code = "shader_type canvas_item; uniform float flash = 0.0;"
	material.set_shader_parameter("flash", 0.0)
	place(Sprite2D.new()).material = material
	await begin()
	material.set_shader_parameter("flash", 1.0)
	rest_cleanly()
	check_eq(material.get_shader_parameter("flash"), 0.0)
	material.set_shader_parameter("flash", 0.5)
	check_eq(rest_and_load_back().errors, [])
	check_eq(material.get_shader_parameter("flash"), 0.5)


func test_a_change_inside_an_own_resource_counts_for_recreate() -> void:
	await open(KEEP)
	for path in ["Knight", "Squire"]:
		set_recreate(at(path), WsrfResetPolicy.RECREATE_IF_CHANGED)
	at("Knight").stats.health = 1
	check_eq(rest_cleanly().respawned, 1)
	check_eq(rest_cleanly().respawned, 0, "at the next reset")


func test_after_a_respawn_the_values_go_into_the_new_nodes_own_copy() -> void:
	await open(KEEP)
	var old_stats: Stats = at("Knight").stats
	var old_material: Material = at("Knight").material_override
	old_stats.health = 55
	old_material.albedo_color = Color.YELLOW
	state_of(at("Knight")).capture_baseline()
	old_stats.health = 0
	await destroy(["Knight"])
	rest_cleanly()
	var knight := at("Knight")
	check(knight.stats != old_stats and knight.material_override != old_material, "own copies")
	check_eq([knight.stats.health, knight.material_override.albedo_color], [55, Color.YELLOW])
	check_eq(at("Squire").material_override.albedo_color, Color.BLUE)

	var stats: Stats = knight.stats
	stats.health = 2
	rest_cleanly()
	check_eq([knight.stats, stats.health], [stats, 55], "at the next reset")


func test_after_a_reload_the_values_go_into_the_new_nodes_own_copy() -> void:
	await open(KEEP)
	var old_stats: Stats = at("Knight").stats
	old_stats.health = 7
	await destroy(["."])
	await open(KEEP)
	check(at("Knight").stats != old_stats, "its own copy")
	check_eq([at("Knight").stats.health, at("Squire").stats.health], [7, 30])
	rest_cleanly()
	check_eq(at("Knight").stats.health, 30)


func test_a_shared_resource_is_restored_when_all_who_hold_it_are() -> void:
	await open(KEEP)
	var shared: Stats = at("Knight").common_stats
	shared.health = 99
	at("Knight").common_stats = null
	await destroy(["Squire"])
	rest_cleanly()
	check_eq([at("Knight").common_stats, at("Squire").common_stats], [shared, shared])
	check_eq(shared.health, 30)


func test_an_animated_material_is_restored_whether_or_not_it_is_shared() -> void:
	await open(KEEP)
	at("Knight/Player").play("flash")
	await seconds(0.4)
	rest_cleanly()
	check_eq(at("Knight").material_override.albedo_color, Color.BLUE, "its own")
	check_eq(at("Knight").material_overlay.albedo_color, Color.GREEN, "the shared one")


func test_bulk_data_is_never_copied() -> void:
	var goblin := place(Goblin.new())
	var bulk := [ArrayMesh.new(), Assets.sound(), Assets.animation(), GradientTexture1D.new()]
	goblin.anything = bulk.duplicate()
	await begin()
	bulk[0].add_blend_shape("smile")
	bulk[1].data = PackedByteArray([1, 2])
	bulk[2].length = 7.0
	bulk[3].width = 16
	goblin.anything = null
	rest_cleanly()
	check_eq(goblin.anything, bulk)
	check_eq(bulk[0].get_blend_shape_count(), 1)
	check_eq([bulk[1].data.size(), bulk[2].length, bulk[3].width], [2, 7, 16])


func test_engine_named_components_are_matched_by_class_and_order() -> void:
	await open(KEEP)
	var timers := at("Knight").find_children("*", "Timer", false, false)
	timers[0].wait_time = 3.0
	timers[1].wait_time = 8.0
	state_of(at("Knight")).capture_baseline()
	await destroy(["Knight"])
	rest_cleanly()
	timers = at("Knight").find_children("*", "Timer", false, false)
	check_eq(timers.map(func(timer): return timer.wait_time), [3.0, 8.0])
