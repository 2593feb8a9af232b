extends "fixtures/actor_test.gd"
## Sounds, timers, animated sprites and emitters: what ran starts over, what did not is stopped.

const Assets := preload("fixtures/assets.gd")
const SPEAKERS := ["AudioStreamPlayer", "AudioStreamPlayer2D", "AudioStreamPlayer3D"]
const EMITTERS := ["GPUParticles3D", "GPUParticles2D", "CPUParticles3D", "CPUParticles2D"]
const SPRITES := ["AnimatedSprite2D", "AnimatedSprite3D"]


func test_a_sound_that_was_silent_is_stopped() -> void:
	var speakers := await _speakers(false)
	_call_each(speakers, "play")
	await ticks(2)
	rest_cleanly()
	await _check_sounding(speakers, false)


func test_a_sound_that_was_playing_plays_again() -> void:
	var speakers := await _speakers(true)
	_call_each(speakers, "stop")
	rest_cleanly()
	await _check_sounding(speakers, true)


func test_a_sound_that_is_still_playing_starts_again_from_zero() -> void:
	var speakers := await _speakers(true)
	_call_each(speakers, "play", [30.0])
	await ticks(2)
	for speaker in speakers:
		check(speaker.get_playback_position() > 29.0, "%s has moved on" % speaker.name)
	rest_cleanly()
	await ticks(2)
	for speaker in speakers:
		check(speaker.get_playback_position() < 15.0, "%s started over" % speaker.name)
	await _check_sounding(speakers, true)


func test_a_swapped_stream_returns_and_plays() -> void:
	var speakers := await _speakers(true)
	var streams := speakers.map(func(speaker): return speaker.stream)
	_call_each(speakers, "set_stream", [Assets.sound()])
	rest_cleanly()
	check_eq(speakers.map(func(speaker): return speaker.stream), streams)
	await _check_sounding(speakers, true)


func test_a_baseline_taken_while_paused_knows_that_a_sound_plays() -> void:
	var speakers := await _speakers(true)
	await ticks(2)
	tree.paused = true
	for speaker in speakers:
		state_of(speaker).capture_baseline()
	tree.paused = false
	_call_each(speakers, "stop")
	rest_cleanly()
	await _check_sounding(speakers, true)


func test_a_reset_while_paused_stops_a_sound_that_was_silent() -> void:
	var speakers := await _speakers(false)
	_call_each(speakers, "play")
	await ticks(2)
	tree.paused = true
	rest_cleanly()
	tree.paused = false
	await _check_sounding(speakers, false)


func test_autoplay_does_not_sound_when_a_silenced_actor_is_put_back() -> void:
	var speakers := await _speakers(true)
	await ticks(2)
	for speaker in speakers:
		speaker.stop()
		state_of(speaker).capture_baseline()
		level.remove_child(speaker)
	rest_cleanly()
	check(speakers.all(func(speaker): return speaker.is_inside_tree()), "they are back")
	await _check_sounding(speakers, false)


func test_a_sound_that_a_reset_starts_while_paused_waits_for_the_game() -> void:
	var speakers := await _speakers(true)
	await ticks(2)
	tree.paused = true
	rest_cleanly()
	await ticks(2)
	OS.delay_msec(400)
	for speaker in speakers:
		check_near(speaker.get_playback_position(), 0.0, 0.2, speaker.name)
	tree.paused = false
	await _check_sounding(speakers, true)


func test_a_playback_that_the_game_feeds_is_not_replaced() -> void:
	var speakers := []
	for stream in [AudioStreamPolyphonic.new(), AudioStreamGenerator.new()]:
		var speaker := place(AudioStreamPlayer.new(), stream.get_class())
		speaker.stream = stream
		speaker.autoplay = true
		speakers.append(speaker)
	await begin()
	var playbacks := speakers.map(func(speaker): return speaker.get_stream_playback())
	rest_cleanly()
	check_eq(speakers.map(func(speaker): return speaker.get_stream_playback()), playbacks)
	await _check_sounding(speakers, true)


func test_a_load_resumes_a_loop_that_is_inside_another_stream() -> void:
	var loop := Assets.sound(60.0)
	loop.loop_mode = AudioStreamWAV.LOOP_FORWARD
	loop.loop_end = loop.data.size()
	var layers := AudioStreamSynchronized.new()
	layers.stream_count = 1
	layers.set_sync_stream(0, loop)
	var choice := AudioStreamRandomizer.new()
	choice.add_stream(0, loop)
	var speakers := []
	for stream in [layers, choice]:
		speakers.append(place(AudioStreamPlayer.new(), stream.get_class()))
		speakers[-1].stream = stream
	await begin()
	_call_each(speakers, "play")
	rest_and_load_back()
	await _check_sounding(speakers, true)


func test_a_running_timer_starts_over() -> void:
	var timer := await _timer(true)
	await seconds(0.5)
	rest_cleanly()
	check_near(timer.time_left, 2.0)


func test_an_autostart_timer_that_ran_out_runs_again() -> void:
	var timer := await _timer(true)
	await timer.timeout
	await frames()
	rest_cleanly()
	check_near(timer.time_left, 2.0)


func test_a_timer_started_with_another_time_regains_its_own_and_stops() -> void:
	var timer := await _timer(false)
	timer.start(0.1)
	rest_cleanly()
	check_eq([timer.is_stopped(), timer.wait_time], [true, 2.0])


func test_a_running_timer_alone_is_no_reason_to_recreate() -> void:
	var timer := await _timer(true)
	set_recreate(timer, WsrfResetPolicy.RECREATE_IF_CHANGED)
	await seconds(0.5)
	check_eq(rest_cleanly().restored, 1)


func test_a_sprite_that_was_playing_plays_its_first_animation_again() -> void:
	var sprites := await _one_of_each(
		SPRITES, {"sprite_frames": Assets.sprite_frames(), "autoplay": "run"}
	)
	_call_each(sprites, "play", ["default"])
	await seconds(0.5)
	_call_each(sprites, "pause")
	rest_cleanly()
	for sprite in sprites:
		check_eq([sprite.animation, sprite.frame, sprite.is_playing()], ["run", 0, true])


func test_a_sprite_that_was_still_stops_on_its_frame() -> void:
	var sprites := await _one_of_each(
		SPRITES, {"sprite_frames": Assets.sprite_frames(), "frame": 2}
	)
	_call_each(sprites, "play", ["run"])
	await seconds(0.3)
	rest_cleanly()
	await seconds(0.3)
	for sprite in sprites:
		check_eq([sprite.animation, sprite.frame, sprite.is_playing()], ["default", 2, false])


func test_a_spent_one_shot_emitter_fires_again() -> void:
	var emitters := await _one_of_each(EMITTERS, {"one_shot": true, "lifetime": 0.2})
	await seconds(1.0)
	check_eq(emitters.filter(func(emitter): return emitter.emitting), [], "still emitting")
	rest_cleanly()
	check_eq(emitters.filter(func(emitter): return emitter.emitting), emitters)


func test_an_idle_emitter_does_not_finish_because_of_a_reset_or_a_load() -> void:
	var finished := _finishes(await _idle_bursts())
	rest_and_load_back()
	await seconds(1.0)
	check_eq(finished, [])


func test_an_idle_emitter_does_not_finish_after_a_reset_while_time_stood_still() -> void:
	var finished := _finishes(await _idle_bursts())
	Engine.time_scale = 0.0
	await frames(2)
	rest_cleanly()
	Engine.time_scale = 1.0
	await seconds(1.0)
	check_eq(finished, [])


func test_a_burst_that_a_reset_cuts_short_does_not_finish() -> void:
	var emitters := await _idle_bursts()
	var finished := _finishes(emitters)
	_call_each(emitters, "set_emitting", [true])
	await ticks(2)
	rest_cleanly()
	await seconds(1.0)
	check_eq(finished, [])


func test_a_burst_straight_after_a_reset_finishes() -> void:
	var emitters := await _idle_bursts()
	var finished := _finishes(emitters)
	rest_cleanly()
	_call_each(emitters, "set_emitting", [true])
	await ticks(2)
	check_eq(finished, [], "too early")
	await seconds(1.0)
	check_eq(finished.size(), emitters.size())


func _idle_bursts() -> Array:
	return await _one_of_each(EMITTERS, {"emitting": false, "one_shot": true, "lifetime": 0.2})


func _finishes(emitters: Array) -> Array:
	var finished := []
	for emitter: Node in emitters:
		emitter.finished.connect(func(): finished.append(emitter.name))
	return finished


func _one_of_each(classes: Array, settings: Dictionary) -> Array:
	var nodes := []
	for native: String in classes:
		var node: Node = ClassDB.instantiate(native)
		for setting: String in settings:
			node.set(setting, settings[setting])
		nodes.append(place(node, native))
	await begin()
	return nodes


func _speakers(autoplay: bool) -> Array:
	return await _one_of_each(SPEAKERS, {"stream": Assets.sound(60.0), "autoplay": autoplay})


func _timer(autostart: bool) -> Timer:
	var settings := {"wait_time": 2.0, "one_shot": true, "autostart": autostart}
	return (await _one_of_each(["Timer"], settings))[0]


func _call_each(nodes: Array, method: String, args := []) -> void:
	for node: Node in nodes:
		node.callv(method, args)


func _check_sounding(speakers: Array, sounding: bool) -> void:
	await ticks(2)
	for speaker in speakers:
		check_eq(speaker.playing, sounding, speaker.name)
		speaker.stop()
