extends "fixtures/actor_test.gd"
## Sounds and timers whose own properties do not tell whether they run.


func test_a_paused_sound_is_loaded_paused_and_a_reset_plays_it() -> void:
	var radio := await _radio(AudioStreamWAV.LOOP_FORWARD)
	radio.stream_paused = true
	rest_and_load_back()
	check_eq([radio.has_stream_playback(), radio.stream_paused], [true, true], "after a load")
	rest_cleanly()
	check_eq([radio.playing, radio.stream_paused], [true, false], "after a reset")


func test_a_load_plays_a_sound_that_was_paused_after_the_save() -> void:
	var radio := await _radio(AudioStreamWAV.LOOP_FORWARD)
	var bytes := WorldStateSubsystem.export_persistent_snapshot(true)
	radio.stream_paused = true
	WorldStateSubsystem.import_persistent_snapshot(bytes)
	check(radio.playing)


func test_a_sound_that_was_saved_in_a_pause_menu_plays_after_a_load() -> void:
	var radio := await _radio(AudioStreamWAV.LOOP_FORWARD)
	tree.paused = true
	var bytes := WorldStateSubsystem.export_persistent_snapshot(true)
	tree.paused = false
	radio.stop()
	WorldStateSubsystem.import_persistent_snapshot(bytes)
	check(radio.playing)


func test_the_stream_that_an_audio_track_gives_a_player_is_saved_without_a_warning() -> void:
	var radio := await _radio(AudioStreamWAV.LOOP_DISABLED)
	var authored := radio.stream
	radio.stream = AudioStreamPolyphonic.new()
	check_eq(rest_and_load_back().warnings, [])
	check_eq(radio.stream, authored)


func test_a_timer_that_is_faster_than_the_frames_is_stopped_and_loaded() -> void:
	for callback in [Timer.TIMER_PROCESS_IDLE, Timer.TIMER_PROCESS_PHYSICS]:
		level = make_level()
		var gun: Timer = place(Timer.new())
		gun.wait_time = 0.001
		gun.process_callback = callback
		var shots := []
		gun.timeout.connect(shots.append.bind(true))
		await begin()
		gun.start()
		await frames(4)
		var bytes := WorldStateSubsystem.export_persistent_snapshot(true)
		rest_cleanly()
		shots.clear()
		await frames(4)
		check_eq(shots, [], "after a reset")
		WorldStateSubsystem.import_persistent_snapshot(bytes)
		await frames(4)
		check(shots.size() > 2, "after a load")


func _radio(loop_mode: AudioStreamWAV.LoopMode) -> AudioStreamPlayer:
	var silence := PackedByteArray()
	silence.resize(44100)
	var radio := AudioStreamPlayer.new()
	radio.stream = AudioStreamWAV.new()
	radio.stream.data = silence
	radio.stream.loop_mode = loop_mode
	radio.stream.loop_end = silence.size()
	radio.autoplay = true
	place(radio)
	await begin()
	return radio
