extends "fixtures/game_test.gd"
## A coroutine of the set-up that ends within 5 seconds is set-up. A longer one is play.

const VETERANS := ["Quick", "Slow", "Hero", "Foe"]
const LEASHES := ["Hunter/Leash", "Poacher/Leash"]


func test_what_it_writes_and_adds_is_not_doubled() -> void:
	await check_each_way("barracks", seconds.bind(1.0), _check_set_up_once)


func test_it_counts_once_if_the_game_is_left_or_saved_before_it_ends() -> void:
	await check_each_way("barracks", frames.bind(4), _check_set_up_once)


func test_what_play_changed_afterwards_is_not_written_over() -> void:
	await check_each_way("barracks", _wound_them, _check_wounded)


func test_a_reset_does_not_undo_it() -> void:
	await start("barracks")
	await _wound_them()
	at("Slow").health = 15
	await rest_cleanly()
	await die()
	await _check_set_up_once("a reset")


func test_a_reset_before_it_ends_leaves_it_to_end_once() -> void:
	await start("barracks")
	await rest_cleanly()
	await die()
	await _check_set_up_once("an early reset")


func test_a_respawn_has_it_once() -> void:
	await start("barracks")
	for lap in 2:
		await seconds(1.0)
		await kill(["Quick", "Foe"])
		await rest_cleanly()
		await _check_set_up_once("respawn %d" % lap)


func test_a_new_game_does_not_undo_it() -> void:
	await start("barracks")
	await _wound_them()
	await new_game()
	await _check_set_up_once("a new game")


func test_a_reset_after_coming_back_does_not_undo_it() -> void:
	await check_each_way("barracks", seconds.bind(1.0), _reset_and_check, QUICK_WAYS)


func test_what_a_longer_one_did_comes_back_as_play() -> void:
	await check_each_way("wilds", seconds.bind(6.5), _check_hungry_with_fruit, QUICK_WAYS)


func test_a_reset_undoes_what_a_longer_one_did() -> void:
	await start("wilds")
	await seconds(6.5)
	_check_hungry_with_fruit("before the reset")
	await die()
	check_eq([at("Hiker").hunger, _count("Tree", "Marker3D")], [0, 0])


func test_a_spawn_that_it_takes_out_for_a_new_one_is_loaded_once() -> void:
	await check_each_way("hunt", _move_the_wolves, _check_one_wolf_each, LOADS)


func _count(path: String, type: String) -> int:
	return at(path).find_children("*", type, false, false).size()


func _check_set_up_once(way: String) -> void:
	await seconds(1.0)
	check_eq(values(VETERANS, "health"), [15, 15, 15, 15], way)
	check_eq(values(VETERANS, "may_act"), [true, true, true, true], way)
	check_eq(VETERANS.map(_count.bind("Marker2D")), [1, 1, 1, 1], way)


func _wound_them() -> void:
	await seconds(1.0)
	for path: String in VETERANS:
		at(path).health = 2


func _check_wounded(way: String) -> void:
	await seconds(1.0)
	check_eq(values(["Quick", "Slow", "Hero"], "health"), [2, 2, 2], way)


func _reset_and_check(way: String) -> void:
	await seconds(1.0)
	await die()
	await _check_set_up_once(way)


func _check_hungry_with_fruit(way: String) -> void:
	check_eq([at("Hiker").hunger, _count("Tree", "Marker3D")], [3, 1], way)


func test_one_that_clears_before_it_adds_has_one_node() -> void:
	await check_each_way("armoury", seconds.bind(1.0), _check_one_weapon, QUICK_WAYS)


func _check_one_weapon(way: String) -> void:
	await seconds(1.0)
	check_eq(_count("Knight/Hand", "Marker3D"), 1, way)


func test_a_tween_that_had_ended_does_not_undo_what_play_did_afterwards() -> void:
	await check_each_way("shore", _push_the_crab, _check_pushed)


func test_a_part_that_a_spawned_actor_has_lost_stays_gone() -> void:
	await check_each_way("shore", _launch_a_raft, _check_raft, LOADS)


func _push_the_crab() -> void:
	await seconds(1.0)
	at("Crab").position.x = 50


func _check_pushed(way: String) -> void:
	await seconds(1.0)
	check_eq(at("Crab").position.x, 50.0, way)


func _launch_a_raft() -> void:
	level.add_child(build("raft"))
	await frames(2)
	at("Raft/Fore").queue_free()


func _check_raft(way: String) -> void:
	check_eq([at("Raft/Fore"), at("Raft/Aft") != null], [null, true], way)


func _move_the_wolves() -> void:
	await seconds(0.5)
	for leash in LEASHES:
		at(leash).get_child(0).position.x = 30


func _check_one_wolf_each(way: String) -> void:
	await seconds(0.5)
	for leash in LEASHES:
		var places := at(leash).get_children().map(func(it): return it.position.x)
		check_eq(places, [30.0], "%s, %s" % [leash, way])
