extends "fixtures/actor_test.gd"
## A compressed sound, whose player can make it loop.

const OPTIONAL_MODULES := true


func test_a_sound_that_loops_by_its_players_parameter_resumes() -> void:
	var radio := AudioStreamPlayer.new()
	radio.stream = _silent_mp3()
	radio.set("parameters/looping", true)
	radio.autoplay = true
	place(radio)
	await begin()
	var bytes := WorldStateSubsystem.export_persistent_snapshot(true)
	radio.stop()
	WorldStateSubsystem.import_persistent_snapshot(bytes)
	check(radio.playing)


## Empty frames of MPEG-1 layer III, at 128 kbit/s and 44,100 Hz.
func _silent_mp3() -> AudioStream:
	var frame := PackedByteArray([0xFF, 0xFB, 0x90, 0x00])
	frame.resize(417)
	var data := PackedByteArray()
	for _index in 100:
		data.append_array(frame)
	return AudioStreamMP3.load_from_buffer(data)
