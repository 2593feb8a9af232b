extends WsrfTest
## Ways in which games set an actor up, which a respawn must repeat.

const FIXTURES := "res://suites/habits/fixtures/"


class LateStarter:
	extends Node3D
	signal hurt
	var loot := []

	func _ready() -> void:
		_set_up.call_deferred()

	func _set_up() -> void:
		loot.append("coin")
		hurt.connect(_react)
		get_tree().root.size_changed.connect(_react)

	func _react() -> void:
		pass


class Briefed:
	extends Node3D
	var orders: RefCounted


func test_deferred_set_up_counts_once_after_a_respawn() -> void:
	var level := make_level()
	make_actor(level, "Enemy", LateStarter.new())
	await enter(level)
	level.get_node("Enemy").free()
	rest()
	await frames(2)
	check_eq(level.get_node("Enemy").loot, ["coin"])


func test_code_placed_actor_respawns_with_the_object_it_was_given() -> void:
	var level := await enter(make_level())
	var actor := Briefed.new()
	actor.orders = RefCounted.new()
	make_actor(level, "Actor", actor)
	await frames()
	actor.free()
	rest()
	check(level.get_node("Actor").orders != null)


func test_script_override_keeps_the_scenes_exports_for_ready() -> void:
	var level := await load_level(FIXTURES + "yard.tscn")
	check_eq(level.get_node("Elite").get_meta("_seen"), 7, "first")
	level.get_node("Elite").free()
	rest()
	check_eq(level.get_node("Elite").get_meta("_seen"), 7, "respawned")


func test_joint_holds_a_respawned_body() -> void:
	var level := await load_level(FIXTURES + "yard.tscn")
	await physics_frames(20)
	check_near(level.get_node("Lamp").position.y, 0.0, 0.05, "first")
	level.get_node("Lamp").free()
	rest()
	await physics_frames(20)
	check_near(level.get_node("Lamp").position.y, 0.0, 0.05, "respawned")


func test_remote_transform_drives_a_respawned_actor() -> void:
	var level := await load_level(FIXTURES + "yard.tscn")
	level.get_node("Sign").free()
	rest()
	level.get_node("Remote").position.x = 3
	await frames(2)
	check_eq(level.get_node("Sign").position.x, 3.0)


func test_health_bar_shows_the_respawned_actors_own_viewport() -> void:
	var level := await load_level(FIXTURES + "arena.tscn")
	for life in 3:
		level.get_node("Champion").free()
		rest()
		var champion := level.get_node("Champion")
		champion.get_node("Bar/Canvas").size = Vector2i(40 + life, 8)
		check_eq(champion.get_node("Bar").texture.get_width(), 40 + life, "the sprite")
		var paint: Material = champion.get_node("Banner").material_override
		check_eq(paint.albedo_texture.get_width(), 40 + life, "the material")


func test_backwards_sprite_keeps_its_direction() -> void:
	var level := make_level()
	var sprite := AnimatedSprite2D.new()
	sprite.sprite_frames = SpriteFrames.new()
	for _frame in 4:
		sprite.sprite_frames.add_frame(&"default", PlaceholderTexture2D.new())
	sprite.play_backwards()
	make_actor(level, "A", sprite)
	await enter(level)
	rest()
	check_eq(sprite.get_playing_speed(), -1.0)
