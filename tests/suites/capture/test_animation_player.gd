extends "fixtures/actor_test.gd"
## An `AnimationPlayer`, and the properties that its animations drive.

const Assets := preload("fixtures/assets.gd")
const Goblin := preload("fixtures/goblin.gd")
const Journal := preload("fixtures/journal.gd")

var _player: AnimationPlayer
## Its `lod_bias` is captured only if an animation of the actor drives it.
var _lamp: MeshInstance3D


func test_an_idle_player_is_stopped_and_its_queue_emptied() -> void:
	await _stage({"flare": _flare(), "idle": Assets.animation()})
	_player.play("flare")
	_player.queue("idle")
	await seconds(0.3)
	rest_cleanly()
	check_eq([_player.is_playing(), _player.current_animation], [false, ""])
	check_eq(_player.get_queue(), [])


func test_a_player_that_had_played_nothing_has_no_animation_assigned() -> void:
	await _stage({"flare": _flare()})
	_player.play("flare")
	await seconds(0.3)
	rest_cleanly()
	set_recreate(at("Actor"), WsrfResetPolicy.RECREATE_IF_CHANGED)
	check_eq(rest_cleanly().respawned, 0, "a restored actor counts as changed")


func test_an_autoplaying_animation_plays_again_from_its_start() -> void:
	await _stage({"flare": _flare(), "die": Assets.animation()}, "flare")
	_player.play("die", -1, 3.0)
	await seconds(0.5)
	rest_cleanly()
	check_eq(_player.current_animation, "flare")
	check_near(_player.current_animation_position, 0.0, 0.02)
	check_near(_player.get_playing_speed(), 1.0)
	await seconds(0.5)
	check_near(_lamp.lod_bias, 15.0, 0.5)


func test_a_paused_animation_returns_to_its_position() -> void:
	await _stage({"flare": _flare()})
	_player.play("flare")
	_player.seek(0.4, true)
	_player.pause()
	state_of(at("Actor")).capture_baseline()
	_player.play()
	await seconds(1.0)
	rest_cleanly()
	await frames(3)
	check_eq([_player.assigned_animation, _player.is_playing()], ["flare", false])
	check_near([_player.current_animation_position, _lamp.lod_bias], [0.4, 14.0])


func test_an_animation_that_goes_to_and_fro_turns_at_the_end_where_it_stood() -> void:
	var swing := _flare()
	swing.loop_mode = Animation.LOOP_PINGPONG
	await _stage({"swing": swing})
	for speed in [1.0, -1.0]:
		var end := swing.length if speed > 0.0 else 0.0
		_player.play("swing", -1, speed)
		_player.seek(end, true)
		state_of(at("Actor")).capture_baseline()
		await seconds(0.6)
		rest_cleanly()
		await seconds(0.2)
		check_near(_player.current_animation_position, end - 0.2 * speed, 0.04, str(speed))


func test_restoring_fires_no_method_or_audio_key() -> void:
	var roar := _flare()
	var calls := roar.add_track(Animation.TYPE_METHOD)
	roar.track_set_path(calls, ".")
	var sounds := roar.add_track(Animation.TYPE_AUDIO)
	roar.track_set_path(sounds, "Voice")
	for time in [0.0, 0.2, 0.4]:
		roar.track_insert_key(calls, time, {"method": &"shout", "args": []})
		roar.audio_track_insert_key(sounds, time, Assets.sound(0.3))
	await _stage({"roar": roar})
	_player.play("roar")
	await seconds(0.8)
	check_eq(Journal.take("shout").size(), 3, "keys fired by playing")
	at("Actor/Voice").stop()
	var position := _player.current_animation_position
	state_of(at("Actor")).capture_baseline()
	_player.stop()
	rest_cleanly()
	check_near([_player.is_playing(), _player.current_animation_position], [true, position])
	await frames(3)
	check_eq(Journal.take("shout"), [])
	check(not at("Actor/Voice").playing, "the voice is silent")


func test_an_animated_property_gets_its_baseline_not_the_first_frame() -> void:
	await _stage({"flare": _flare(), "RESET": Assets.animation({"Lamp:lod_bias": [1.0, 1.0]})})
	_player.play("flare")
	await seconds(0.5)
	rest_cleanly()
	check_eq(_lamp.lod_bias, 5.0)
	await frames(3)
	check_eq(_lamp.lod_bias, 5.0, "some frames later")


func test_a_captured_property_is_not_overwritten_by_stopping_its_animation() -> void:
	await _stage({"fly": Assets.animation({"Lamp:position": [Vector3.UP, Vector3.ONE]})})
	_player.play("fly")
	await seconds(0.5)
	rest_cleanly()
	await frames(3)
	check_eq(_lamp.position, Vector3.ZERO)


func test_a_track_on_part_of_a_property_is_restored() -> void:
	await _stage({"slide": Assets.animation({"Sign:offset:x": [5.0, 9.0]})})
	_player.play("slide")
	await seconds(1.2)
	check_eq(at("Actor/Sign").offset.x, 9.0)
	rest_cleanly()
	check_eq(at("Actor/Sign").offset, Vector2.ZERO)


func test_tracks_of_a_named_library_and_of_unique_names_count() -> void:
	var library := AnimationLibrary.new()
	library.add_animation("rename", Assets.animation({"%Sign:text": ["Open", "Closed"]}))
	_build({})
	_player.add_animation_library("signs", library)
	at("Actor/Sign").unique_name_in_owner = true
	await begin()
	_player.play("signs/rename")
	await seconds(1.2)
	check_eq(at("Actor/Sign").text, "Closed")
	rest_cleanly()
	check_eq(at("Actor/Sign").text, "")


func test_a_bone_that_a_transform_track_posed_is_restored() -> void:
	var fall := Animation.new()
	var moves := fall.add_track(Animation.TYPE_POSITION_3D)
	fall.track_set_path(moves, "Rig:hip")
	fall.position_track_insert_key(moves, 0.0, Vector3.DOWN)
	var turns := fall.add_track(Animation.TYPE_ROTATION_3D)
	fall.track_set_path(turns, "Rig:hip")
	fall.rotation_track_insert_key(turns, 0.0, Quaternion(Vector3.UP, 1.0))
	var grows := fall.add_track(Animation.TYPE_SCALE_3D)
	fall.track_set_path(grows, "Rig:hip")
	fall.scale_track_insert_key(grows, 0.0, Vector3(2, 2, 2))
	await _stage({"fall": fall})
	_player.play("fall")
	await seconds(1.2)
	check_near(at("Actor/Rig").get_bone_pose_position(0), Vector3.DOWN)
	rest_cleanly()
	await frames(2)
	check_near(at("Actor/Rig").get_bone_pose(0), Transform3D.IDENTITY)


func test_copies_whose_bones_lie_in_another_order_each_get_their_own_back() -> void:
	var fall := Animation.new()
	fall.track_set_path(fall.add_track(Animation.TYPE_ROTATION_3D), "Rig:hip")
	fall.rotation_track_insert_key(0, 0.0, Quaternion(Vector3.UP, 1.0))
	var library := AnimationLibrary.new()
	library.add_animation("fall", fall)
	var rigs: Array[Skeleton3D] = []
	for bones in [["hip", "tail"], ["tail", "hip"]]:
		var actor := Node3D.new()
		rigs.append(add(actor, "Rig", Skeleton3D.new()))
		bones.map(rigs[-1].add_bone)
		add(actor, "Player", AnimationPlayer.new()).add_animation_library("", library)
		place(actor, bones[0])
	await begin()
	for rig in rigs:
		rig.get_node("../Player").play("fall")
	await seconds(1.2)
	for rig in rigs:
		check(not rig.get_bone_pose_rotation(rig.find_bone("hip")).is_equal_approx(Quaternion()))
	rest_cleanly()
	for rig in rigs:
		check_eq(rig.get_bone_pose_rotation(rig.find_bone("hip")), Quaternion())


func test_an_excluded_animated_property_is_left_alone() -> void:
	_build({"flare": _flare()})
	state_of(at("Actor")).excluded_properties = ["Lamp:lod_bias"]
	await begin()
	_player.play("flare")
	await seconds(1.2)
	rest_cleanly()
	check_eq(_lamp.lod_bias, 20.0)


func test_a_property_that_only_someone_else_animates_is_restored_too() -> void:
	var cutscene := {"flare": Assets.animation({"Actor/Lamp:lod_bias": [10.0, 20.0]})}
	var director := add(level, "Director", Assets.with_animations(AnimationPlayer.new(), cutscene))
	await _stage({})
	var first := _lamp.lod_bias
	director.play("flare")
	await seconds(1.2)
	check_eq(_lamp.lod_bias, 20.0)
	rest_cleanly()
	check_eq(_lamp.lod_bias, first)


func _flare() -> Animation:
	return Assets.animation({"Lamp:lod_bias": [10.0, 20.0]})


func _build(animations: Dictionary) -> void:
	var actor := Goblin.new()
	_lamp = add(actor, "Lamp", MeshInstance3D.new())
	_lamp.lod_bias = 5.0
	add(actor, "Sign", Label3D.new())
	add(actor, "Voice", AudioStreamPlayer.new())
	add(actor, "Rig", Skeleton3D.new()).add_bone("hip")
	_player = add(actor, "Player", Assets.with_animations(AnimationPlayer.new(), animations))
	place(actor)


func _stage(animations: Dictionary, autoplay := "") -> void:
	_build(animations)
	_player.autoplay = autoplay
	await begin()
