extends "fixtures/reach_test.gd"
## A sound goes on from its position after a return or a load, and still tells of its end.
##
## Sounds play in real time, however fast the frames pass.

const Bells := preload("fixtures/bells.gd")
const PLAYERS := ["Bells/Flat", "Bells/Near", "Bells/Far"]


func test_a_sound_goes_on_from_its_position_and_ends_once() -> void:
	await check_each_way("belfry", _ring, _check_it_goes_on, ["return"] + QUICK_LOADS)


func test_a_reset_silences_a_sound_that_play_began() -> void:
	await start("belfry")
	await _ring()
	await rest_cleanly()
	await physics_frames(2)
	check_eq([values(PLAYERS, "playing"), at("Bells").ended], [[false, false, false], 0])


func test_a_pool_gets_back_the_player_whose_sound_a_load_cannot_play() -> void:
	await start("belfry")
	at("Pool").play()
	await frames()
	await written(world.save_game(SAVE))
	await start_over()
	await prepare()
	await world.continue_game(SAVE).wait()
	await frames(4)
	level = tree.current_scene
	var players := at("Pool").find_children("*", "AudioStreamPlayer", false, false)
	var busy := players.filter(func(player): return player.playing)
	check_eq(at("Pool").idle.size() + busy.size(), 2)


func _ring() -> void:
	for path: String in PLAYERS:
		at(path).play(20.0)
	await _wait_until(func(): return _positions().min() >= 20.0)


func _positions() -> Array:
	return PLAYERS.map(func(path): return at(path).get_playback_position())


func _check_it_goes_on(way: String) -> void:
	await _wait_until(func(): return _positions().min() >= 20.0)
	check_eq([values(PLAYERS, "playing"), at("Bells").ended], [[true, true, true], 0], way)
	check(_positions().min() >= 20.0 and _positions().max() < 40.0, "%s: %s" % [way, _positions()])
	for path: String in PLAYERS:
		at(path).seek(Bells.LENGTH - 0.01)
	await _wait_until(func(): return at("Bells").ended >= 3)
	check_eq(at("Bells").ended, 3, way)


func _wait_until(is_done: Callable) -> void:
	var deadline := Time.get_ticks_msec() + 3000
	while not is_done.call() and Time.get_ticks_msec() < deadline:
		OS.delay_msec(5)
		await frames()
