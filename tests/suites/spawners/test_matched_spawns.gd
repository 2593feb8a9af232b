extends "fixtures/spawner_test.gd"
## A set-up spawns something other than what comes back, and the game still has what was stored.

const PERSISTENT := {"persistence_mode": WsrfResetPolicy.MODE_PERSISTENT}


func test_a_first_wave_that_is_smaller_than_the_saved_one_is_made_up() -> void:
	var den := await open_den("connected", PERSISTENT)
	minions()[1].health = 6
	var save := world.export_persistent_snapshot()
	await forget(den)
	world.import_persistent_snapshot(save)
	Spawner.first_wave = 1
	den = await open_den("connected", PERSISTENT)
	Spawner.first_wave = 2
	check_eq(healths(), [10, 6])
	minions().map(func(minion): minion.die())
	check_eq(den.get_node("Spawner").alive, 0, "each death counts once")


func test_an_actor_that_each_visit_spawns_is_there_once_with_or_without_an_id() -> void:
	for wsrf_id: String in ["only", ""]:
		var level := await _open_with("visits" + wsrf_id, _lasting.bind(wsrf_id))
		change(level.get_child(1))
		await close(level)
		level = await _open_with("visits" + wsrf_id, _lasting.bind(wsrf_id))
		check_eq(level.get_child_count(), 2, "the marker and one actor")
		check_changed(level.get_child(1), wsrf_id)
		await close(level)


func test_a_player_that_any_level_may_place_is_there_once_after_a_load_in_another() -> void:
	var first := await _open_with("first", _player)
	var second := await enter(make_level("second"))
	first.get_node("Minion").reparent(second)
	minions()[0].health = 3
	await frames()
	var save := world.export_persistent_snapshot()
	await forget(first)
	await forget(second)
	world.import_persistent_snapshot(save)
	await _open_with("second", _player)
	check_eq(healths(), [3])


func _lasting(wsrf_id: String) -> Node:
	var actor := build("lasting")
	if not wsrf_id.is_empty():
		actor.set_meta("wsrf_id", wsrf_id)
	return actor


func _player() -> Node:
	var player := Spawner.MINION.instantiate()
	state_of(player).actor_origin = WsrfStateNode.ORIGIN_PLACED
	state_of(player).reset_policy = policy(PERSISTENT)
	return player


func _open_with(key: String, make: Callable) -> Node:
	var level := make_level(key)
	level.ready.connect(func(): level.add_child(make.call()))
	await enter(level)
	await frames()
	return level
