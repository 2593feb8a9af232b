extends "fixtures/game_test.gd"
## A scene that code loads, with no WsrfLevel, is known by its file, its parent and its place.

const LOOTED := [false, 4, 10]
const UNTOUCHED := [true, 10, 10]


func test_it_is_in_a_save_while_it_is_loaded() -> void:
	await check_each_way("manor", _loot, _check_as_saved, LOADS)


func test_its_lasting_actors_are_remembered_while_its_level_is_away() -> void:
	await check_each_way("manor", _loot, _check_looted, RETURNS + SAVED_ELSEWHERE)


func test_its_lasting_actors_are_remembered_and_saved_while_it_is_swapped_out() -> void:
	await check_each_way("manor", _loot_and_close, _open_and_check_looted)


func test_a_copy_in_another_place_or_under_another_parent_is_a_new_one() -> void:
	await start("manor")
	await _loot_and_close()
	var rooms := [level.open_room("Rooms", 500.0), level.open_room("Annex"), level.open_room()]
	await frames(2)
	check_eq(rooms.map(_look_at), [UNTOUCHED, UNTOUCHED, LOOTED])


func test_the_next_chunk_is_a_new_one_though_it_is_placed_after_it_is_added() -> void:
	await start("manor")
	await _loot_and_close()
	var chunk: Node2D = level.open_room()
	chunk.position.x = 500
	await frames(2)
	check_eq(_look_at(chunk), UNTOUCHED)


func test_chunks_that_play_did_not_change_leave_no_records() -> void:
	await start("manor")
	var before := world.get_actor_ids().size()
	for index in 5:
		var chunk: Node = level.open_room("Annex", 100.0 * index)
		await frames(2)
		chunk.queue_free()
	await frames(2)
	check_eq(world.get_actor_ids().size(), before)


func test_a_new_game_forgets_a_room_that_is_away() -> void:
	await start("manor")
	await _loot_and_close()
	await new_game()
	level.open_room()
	await frames(2)
	check_eq(_look_at(at("Rooms/House")), UNTOUCHED)


func _look_at(room: Node) -> Array:
	return [room.has_node("Relic"), room.get_node("Door").health, room.get_node("Rat").health]


func _loot() -> void:
	at("Rooms/House/Door").health = 4
	at("Rooms/House/Rat").health = 2
	await kill(["Rooms/House/Relic"])


func _loot_and_close() -> void:
	await _loot()
	await kill(["Rooms/House"])


func _check_as_saved(way: String) -> void:
	check_eq(_look_at(at("Rooms/House")), [false, 4, 2], way)


func _check_looted(way: String) -> void:
	check_eq(_look_at(at("Rooms/House")), LOOTED, way)


func _open_and_check_looted(way: String) -> void:
	if not at("Rooms/House"):
		level.open_room()
	await frames(2)
	_check_looted(way)
