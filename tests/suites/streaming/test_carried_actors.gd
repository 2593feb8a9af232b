extends "fixtures/world_test.gd"
## A placed actor that is taken out of its level.

var _home: Node
var _abroad: Node
var _carried: Node
var _id: String


func test_it_keeps_its_id_and_stays_loaded_in_its_new_level_while_the_first_is_away() -> void:
	await _carry_off()
	var container := world.get_container_id(_abroad)
	await close(_home)
	check_eq(world.find_loaded_actor(_id), _carried)
	check_presence(_id, WsrfSubsystem.PRESENCE_LOADED)
	check_eq(info(_id).container_id, container)


func test_new_copy_is_taken_out_while_the_carried_one_lives() -> void:
	await _carry_off()
	_home = await reopen(_home)
	check(not _home.has_node("Rat"))
	check_eq(nodes_of(_id), [_carried])
	check_eq(world.find_loaded_actor(_id), _carried)
	check(not info(_id).destroyed)
	check_changed(_carried)


func test_reset_brings_it_into_the_new_copy_of_its_level() -> void:
	await _carry_off()
	_home = await reopen(_home)
	check(rest().was_successful())
	await frames()
	check_authored(_home.get_node_or_null("Rat"), 1)
	check_eq(nodes_of(_id).size(), 1)


func test_its_level_may_leave_during_a_reset_that_would_restore_it() -> void:
	await _check_level_leaves_in_mid_reset(WsrfResetPolicy.RECREATE_NEVER)


func test_its_level_may_leave_during_a_reset_that_would_replace_it() -> void:
	await _check_level_leaves_in_mid_reset(WsrfResetPolicy.RECREATE_IF_CHANGED)


func test_selected_while_its_level_is_away_it_is_taken_out_and_returns_with_it() -> void:
	await _carry_off()
	await close(_home)
	check_counts(rest(), {"pending_restore": 4})
	await frames()
	check_eq(nodes_of(_id), [])
	check_presence(_id, WsrfSubsystem.PRESENCE_STREAMED_OUT)
	_home = await open()
	check_authored(_home.get_node_or_null("Rat"), 1)


func test_leaving_with_another_level_it_returns_with_that_one() -> void:
	await _carry_off()
	await close(_home)
	await close(_abroad)
	check_presence(_id, WsrfSubsystem.PRESENCE_STREAMED_OUT)
	check(not info(_id).destroyed)
	_abroad = await enter(make_level("abroad"))
	_home = await open()
	check_changed(_abroad.get_node_or_null("Rat"))
	check_eq(nodes_of(_id), [_abroad.get_node_or_null("Rat")])


func test_one_shot_actor_that_leaves_with_another_level_is_not_consumed() -> void:
	await _carry_off("Relic")
	await close(_abroad)
	check(not info(_id).consumed)
	_home = await reopen(_home)
	_abroad = await enter(make_level("abroad"))
	check_eq([_home.has_node("Relic"), _abroad.has_node("Relic")], [false, true])


func test_lost_with_another_level_while_its_own_is_loaded_a_reset_brings_it_back() -> void:
	await _carry_off()
	await close(_abroad)
	check(rest().was_successful())
	check_authored(_home.get_node_or_null("Rat"), 1)
	check_eq(nodes_of(_id).size(), 1)


func test_killed_abroad_it_is_not_revived_by_its_level_returning() -> void:
	await _carry_off()
	await close(_home)
	await close(_carried)
	_home = await open()
	check(not _home.has_node("Rat"))
	check_presence(_id, WsrfSubsystem.PRESENCE_DESTROYED)


func test_it_is_saved_in_the_level_that_it_was_taken_to() -> void:
	await _carry_off("Gate")
	var save := world.export_persistent_snapshot()
	await close(_abroad)
	await close(_home)
	world.clear_session()
	_abroad = await enter(make_level("abroad"))
	check(world.import_persistent_snapshot(save).was_successful())
	_home = await open()
	check_changed(_abroad.get_node_or_null("Gate"))
	check_eq(nodes_of(_id).size(), 1)


func _carry_off(path := "Rat") -> void:
	_home = await open()
	_abroad = await enter(make_level("abroad"))
	_carried = _home.get_node(path)
	_id = id_of(_carried)
	_carried.reparent(_abroad)
	change(_carried)
	await frames()


func _check_level_leaves_in_mid_reset(recreate: int) -> void:
	await _carry_off()
	state_of(_carried).reset_policy = policy({"recreate": recreate})
	world.reset_phase_completed.connect(func(_phase, _request): _home.free(), CONNECT_ONE_SHOT)
	check(rest().was_successful())
	await frames()
	check_eq(nodes_of(_id), [])
	_home = await open()
	check_authored(_home.get_node_or_null("Rat"), 1)
	check_eq(nodes_of(_id).size(), 1)
