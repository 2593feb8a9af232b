extends SceneTree
## Writes the sounds beside it: [code]godot --headless -s wsrf_demo/sounds/make_sounds.gd[/code].

const RATE := 16000

var _random := RandomNumberGenerator.new()
var _rumble := 0.0
var _pop := 0.0


func _init() -> void:
	_random.seed = 1
	_write("crackle", 2.0, _crackle)
	_write("swish", 0.2, _swish)
	_write("thud", 0.2, _thud)
	quit()


func _crackle(_time: float) -> float:
	_pop = _random.randf() if _random.randf() < 12.0 / RATE else _pop * 0.985
	return _low_noise(0.03) * 0.5 + _random.randf_range(-0.5, 0.5) * _pop


func _swish(time: float) -> float:
	return _low_noise(0.1 + time * 2.0) * sin(time / 0.2 * PI) * 0.5


func _thud(time: float) -> float:
	return (sin(TAU * 110.0 * time) * 0.5 + _low_noise(0.3) * 0.5) * exp(-25.0 * time)


func _low_noise(brightness: float) -> float:
	_rumble = lerpf(_rumble, _random.randf_range(-1.0, 1.0), brightness)
	return _rumble


func _write(title: String, seconds: float, wave: Callable) -> void:
	var samples := StreamPeerBuffer.new()
	for index: int in int(seconds * RATE):
		var sample: float = wave.call(float(index) / RATE)
		samples.put_16(int(sample * 32767.0))
	var sound := AudioStreamWAV.new()
	sound.format = AudioStreamWAV.FORMAT_16_BITS
	sound.mix_rate = RATE
	sound.data = samples.data_array
	sound.save_to_wav("res://wsrf_demo/sounds/%s.wav" % title)
