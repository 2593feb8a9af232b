extends "fixtures/comeback_test.gd"
## Minions that listen to the player, and spawners that a rest does not select.

const RETURNS := ["return", "second return"]
const SAVED_ELSEWHERE := "continue after a save elsewhere"


func test_minions_that_listen_to_the_player_go_with_a_spawner_that_starts_over() -> void:
	await check_each_way(
		"orchard",
		_release_listed.bind("FreshHive"),
		_check_none_is_out,
		RETURNS + [SAVED_ELSEWHERE]
	)


func test_a_load_keeps_the_minions_of_a_spawner_that_a_return_starts_over() -> void:
	var ways := _ways_but(RETURNS + [SAVED_ELSEWHERE])
	await check_each_way("orchard", _release_listed.bind("FreshHive"), _check_two_are_fresh, ways)


func test_minions_that_listen_to_the_player_stay_with_a_spawner_that_is_as_left() -> void:
	await check_each_way(
		"orchard", _release_listed.bind("Hive"), _check_two_are_listed, _ways_but([SAVED_ELSEWHERE])
	)


func test_a_rest_that_skips_the_player_removes_the_minions_that_listen_to_it() -> void:
	for way: String in RENEWALS.slice(0, 3):
		await visit("orchard")
		_release_listed("Hive")
		await frames()
		await renew("Hive", way)
		_check_none_is_out(way)
		await start_over()


func test_a_rest_leaves_the_minions_whose_deaths_a_persistent_spawner_counts() -> void:
	await visit("orchard")
	_release_counted(&"died")
	await frames()
	await _check_two_outlast_a_rest("at once")
	await start_over()
	await check_each_way(
		"orchard",
		_release_counted.bind(&"died"),
		_check_two_outlast_a_rest,
		_ways_but([SAVED_ELSEWHERE])
	)


func test_a_save_from_another_level_holds_the_connections_of_minions() -> void:
	var play := _release_counted.bind(&"died")
	await check_each_way("orchard", play, _check_two_outlast_a_rest, [SAVED_ELSEWHERE])


func test_a_rest_removes_the_minions_whose_exits_a_persistent_spawner_counts() -> void:
	for end: StringName in [&"tree_exiting", &"tree_exited"]:
		await visit("orchard")
		_release_counted(end)
		await frames()
		await _check_two_go_in_a_rest("at once")
		await start_over()
		await check_each_way(
			"orchard",
			_release_counted.bind(end),
			_check_two_go_in_a_rest,
			_ways_but(RETURNS + [SAVED_ELSEWHERE])
		)


func test_a_spawner_that_counts_exits_does_not_count_those_of_a_leaving_level() -> void:
	for end: StringName in [&"tree_exiting", &"tree_exited"]:
		await visit("orchard")
		_release_counted(end)
		await visit("elsewhere")
		await visit("orchard")
		await _check_two_go_in_a_rest(end)
		await start_over()


func _ways_but(left_out: Array) -> Array:
	return WAYS.filter(func(way): return way not in left_out)


func _wasps() -> Array:
	return at("Air").get_children()


func _release_listed(hive: String) -> void:
	for wasp in 2:
		at(hive).release_listed()


func _release_counted(end: StringName) -> void:
	for wasp in 2:
		at("LastingHive").release_counted(end)


func _check_none_is_out(way: String) -> void:
	check_eq([_wasps(), at("Hive").listed, at("FreshHive").listed], [[], [], []], way)


func _check_two_are_fresh(way: String) -> void:
	check_eq([at("FreshHive").listed, _wasps().size()], [_wasps(), 2], way)


func _check_two_are_listed(way: String) -> void:
	check_eq(at("Hive").listed, _wasps(), way)
	at("Player").shouted.emit()
	check_eq(_wasps().map(func(wasp): return wasp.health), [9, 9], way + ": each hears once")


func _check_two_outlast_a_rest(way: String) -> void:
	await rest_cleanly()
	check_eq([at("LastingHive").counted, _wasps().size()], [2, 2], way)
	for wasp: Node in _wasps():
		wasp.die()
	check_eq(at("LastingHive").counted, 0, way + ": each death counts once")


func _check_two_go_in_a_rest(way: String) -> void:
	check_eq([at("LastingHive").counted, _wasps().size()], [2, 2], way)
	await rest_cleanly()
	check_eq([at("LastingHive").counted, _wasps().size()], [0, 0], way + ", and a rest")
