extends "fixtures/actor_test.gd"
## What only the screen can tell: live particles, and a teleport that smears.

const WINDOW := true
const Assets := preload("fixtures/assets.gd")
const EMITTERS := ["GPUParticles2D", "CPUParticles2D", "GPUParticles3D", "CPUParticles3D"]
const SIDE := 96

var _screens := {}


func test_an_emitter_that_was_off_leaves_nothing_on_screen() -> void:
	await _stage_emitters({"emitting": false})
	await _check_lit(false, "at first")
	for native: String in EMITTERS:
		_emitter(native).emitting = true
	await seconds(1.0)
	await _check_lit(true, "while emitting")
	rest_cleanly()
	await _check_lit(false, "after the reset")
	await seconds(0.5)
	await _check_lit(false, "a while after the reset")


func test_the_remains_of_a_burst_are_cleared() -> void:
	await _stage_emitters({"emitting": false, "one_shot": true, "explosiveness": 1.0})
	for native: String in EMITTERS:
		_emitter(native).restart()
	await seconds(0.5)
	for native: String in EMITTERS:
		_emitter(native).emitting = false
	await _check_lit(true, "while the burst lives")
	rest_cleanly()
	await _check_lit(false, "after the reset")


func test_an_emitter_that_was_on_starts_over() -> void:
	await _stage_emitters({})
	await seconds(1.5)
	var before := await _lit_pixels()
	rest_cleanly()
	var after := await _lit_pixels()
	await seconds(1.5)
	var later := await _lit_pixels()
	for native: String in EMITTERS:
		var counts := "%s: %d, %d, %d" % [native, before[native], after[native], later[native]]
		check(after[native] * 3 < before[native], "old particles are gone; " + counts)
		check(after[native] * 3 < later[native], "new ones come; " + counts)


func test_a_spent_burst_shows_again() -> void:
	await _stage_emitters({"one_shot": true, "explosiveness": 1.0, "lifetime": 0.5})
	await seconds(1.5)
	await _check_lit(false, "once spent")
	rest_cleanly()
	await seconds(0.1)
	await _check_lit(true, "after the reset")


func test_a_teleported_sprite_does_not_smear_across_the_screen() -> void:
	tree.physics_interpolation = true
	Engine.physics_ticks_per_second = 5
	var screen := _screen("Sprite")
	var sprite := Sprite2D.new()
	sprite.texture = Assets.texture()
	sprite.position = Vector2(8, 48)
	make_actor(screen, "Sprite", sprite)
	await begin()
	await physics_frames(2)
	sprite.position.x = 88
	await frames(6)
	check_near(_lit_rect(screen).get_center().x, 48, 30, "a plain move glides")
	await ticks(3)
	rest_cleanly()
	for frame in 26:
		await RenderingServer.frame_post_draw
		check_near(_lit_rect(screen).get_center(), Vector2i(8, 48), 1.0, "frame %d" % frame)
	Engine.physics_ticks_per_second = 60
	tree.physics_interpolation = false


func _screen(name: String) -> SubViewport:
	var screen := SubViewport.new()
	screen.size = Vector2i(SIDE, SIDE)
	screen.own_world_3d = true
	screen.transparent_bg = true
	screen.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	_screens[name] = add(level, name, screen)
	return screen


## Each on a screen of its own, scattering long-lived still particles over it.
func _stage_emitters(settings: Dictionary) -> void:
	for native: String in EMITTERS:
		var emitter: Node = ClassDB.instantiate(native)
		emitter.amount = 120
		emitter.lifetime = 4.0
		var screen := _screen(native)
		if emitter is Node2D:
			emitter.texture = Assets.texture(3)
			emitter.position = Vector2.ONE * SIDE / 2
			_scatter(emitter, SIDE / 2.0)
		else:
			var spark := BoxMesh.new()
			spark.size = Vector3.ONE * 0.1
			emitter.set("mesh" if emitter is CPUParticles3D else "draw_pass_1", spark)
			add(screen, "Camera", Camera3D.new()).position.z = 2.5
			_scatter(emitter, 1.2)
		for setting: String in settings:
			emitter.set(setting, settings[setting])
		make_actor(screen, "Emitter", emitter)
	await begin()


func _scatter(emitter: Node, radius: float) -> void:
	var rules: Object = emitter
	if "process_material" in emitter:
		rules = ParticleProcessMaterial.new()
		emitter.process_material = rules
	rules.gravity *= 0.0
	rules.emission_shape = ParticleProcessMaterial.EMISSION_SHAPE_SPHERE
	rules.emission_sphere_radius = radius


func _emitter(native: String) -> Node:
	return at(native + "/Emitter")


func _lit_rect(screen: SubViewport) -> Rect2i:
	return screen.get_texture().get_image().get_used_rect()


func _lit_pixels() -> Dictionary:
	await frames(2)
	var counts := {}
	for name: String in _screens:
		var mask := BitMap.new()
		mask.create_from_image_alpha(_screens[name].get_texture().get_image())
		counts[name] = mask.get_true_bit_count()
	return counts


func _check_lit(lit: bool, moment: String) -> void:
	var counts := await _lit_pixels()
	for name: String in counts:
		check_eq(counts[name] > 0, lit, "%s shows %d pixels %s" % [name, counts[name], moment])
