extends "fixtures/spawner_test.gd"
## Warnings of a set-up that does not fit what comes back. A warning that the suite does not expect
## fails it.

const EDITOR_BINARY_ONLY := true
const PERSISTENT := {"persistence_mode": WsrfResetPolicy.MODE_PERSISTENT}
const TWO := "has brought back an earlier one of its scene, so there are two"


func test_a_first_wave_that_is_smaller_than_the_saved_one_warns() -> void:
	var den := await open_den("connected", PERSISTENT)
	var save := world.export_persistent_snapshot()
	await forget(den)
	Spawner.first_wave = 1
	world.import_persistent_snapshot(save)
	expect_warning("its first wave is smaller than it was in the save")
	await open_den("connected", PERSISTENT)
	Spawner.first_wave = 2
	check_eq(minions().size(), 1)


func test_an_actor_that_each_visit_spawns_warns_unless_it_has_an_id() -> void:
	for wsrf_id: String in ["only", ""]:
		await close(await _open_with("visits" + wsrf_id, _lasting.bind(wsrf_id)))
		if wsrf_id.is_empty():
			expect_warning(TWO)
		await close(await _open_with("visits" + wsrf_id, _lasting.bind(wsrf_id)))


func test_a_player_that_any_level_may_place_warns_after_a_load_in_another() -> void:
	var first := await _open_with("first", _player)
	var second := await enter(make_level("second"))
	first.get_node("Minion").reparent(second)
	await frames()
	var save := world.export_persistent_snapshot()
	await forget(first)
	await forget(second)
	world.import_persistent_snapshot(save)
	expect_warning(TWO)
	await _open_with("second", _player)
	check_eq(minions().size(), 2)


func _lasting(wsrf_id: String) -> Node:
	var actor := build("lasting")
	if not wsrf_id.is_empty():
		actor.set_meta("wsrf_id", wsrf_id)
	return actor


func _player() -> Node:
	var player := Spawner.MINION.instantiate()
	state_of(player).actor_origin = WsrfStateNode.ORIGIN_PLACED
	state_of(player).can_change_level = true
	state_of(player).reset_policy = policy(PERSISTENT)
	return player


func _open_with(key: String, make: Callable) -> Node:
	var level := make_level(key)
	level.ready.connect(func(): level.add_child(make.call()))
	await enter(level)
	await frames()
	return level
