extends "fixtures/reach_test.gd"
## A node that is never added to the tree is captured as an object is.

const Soldier := preload("fixtures/soldier.gd")


func test_the_variables_of_one_that_set_up_made_are_captured() -> void:
	await check_captured("barracks", _wound, _vitals)


func test_one_that_play_made_is_captured() -> void:
	await check_captured("barracks", _give_an_order, _order)


func test_they_are_in_a_save_that_is_made_elsewhere() -> void:
	await check_kept("barracks", _wound, _vitals, SAVED_ELSEWHERE)
	await check_kept("barracks", _give_two_orders, _orders, SAVED_ELSEWHERE)
	await check_kept("barracks", _hand_over_vitals, _sergeants_order, SAVED_ELSEWHERE)


func test_one_inside_another_from_play_is_captured() -> void:
	await check_kept("barracks", _give_two_orders, _orders)


func test_one_that_play_freed_stays_so_in_a_save() -> void:
	await check_kept("barracks", _free_vitals, _vitals)


func test_one_from_play_that_has_entered_the_tree_since_a_save_is_made_again() -> void:
	await start("barracks")
	_give_an_order()
	var checkpoint := world.take_checkpoint()
	await save_game()
	for go_back: Callable in [load_game, func(): await world.restore_checkpoint(checkpoint).wait()]:
		at("Soldier").add_child(at("Soldier").order)
		await frames()
		await go_back.call()
		await frames()
		check_eq([_order(), at("Soldier").order.get_parent()], [7, null])


func test_one_that_play_freed_is_made_again() -> void:
	await check_undone("barracks", _free_vitals, _vitals)


func test_one_that_play_put_into_the_tree_is_captured_there() -> void:
	await check_captured("barracks", _take_a_stance, _stances)


func test_another_actors_connection_to_one_is_captured() -> void:
	await check_kept("barracks", _listen, _listeners)


func test_a_reset_leaves_one_that_the_level_holds() -> void:
	await start("barracks")
	at("Soldier").roster.health = 3
	await rest_cleanly()
	check_eq([level.roster.health, at("Soldier").roster], [3, level.roster])


func test_its_reference_follows_a_respawn() -> void:
	await start("barracks")
	_wound()
	var id := id_of(at("Sergeant"))
	at("Sergeant").free()
	await world.reset_actor(id).wait()
	check_eq(at("Soldier").vitals.foe, at("Sergeant"))


func test_a_thread_that_has_ended_is_there_after_a_load() -> void:
	await check_captured("barracks", _work, _has_worker)


func _wound() -> void:
	var vitals: Soldier.Vitals = at("Soldier").vitals
	vitals.health = 4
	vitals.wounds.append("arm")
	vitals.foe = at("Sergeant")


func _free_vitals() -> void:
	at("Soldier").vitals.free()


func _vitals() -> Array:
	var vitals: Variant = at("Soldier").vitals
	if not is_instance_valid(vitals):
		return []
	return [vitals.health, vitals.wounds.duplicate(), vitals.foe == at("Sergeant")]


func _give_an_order() -> void:
	at("Soldier").order = Soldier.Vitals.new()
	at("Soldier").order.health = 7


func _give_two_orders() -> void:
	_give_an_order()
	at("Soldier").order.next = Soldier.Vitals.new()
	at("Soldier").order.next.health = 8


func _hand_over_vitals() -> void:
	_wound()
	at("Sergeant").order = at("Soldier").vitals
	at("Soldier").vitals = null


func _sergeants_order() -> Array:
	return [at("Sergeant").order.health, at("Sergeant").order.wounds.duplicate()]


func _orders() -> Array:
	return [_order(), at("Soldier").order.next.health]


func _order() -> int:
	return at("Soldier").order.health if at("Soldier").order else 0


func _take_a_stance() -> void:
	at("Soldier").take_stance(1)
	at("Soldier").stances[0].uses = 5


func _stances() -> Array:
	var soldier: Soldier = at("Soldier")
	var describe := func(it): return [it.uses, it.get_parent() == soldier, it == soldier.stance]
	return soldier.stances.map(describe) + [soldier.get_child_count()]


func _listen() -> void:
	at("Soldier").vitals.hurt.connect(at("Sergeant").cry)


func _listeners() -> bool:
	return at("Soldier").vitals.hurt.is_connected(at("Sergeant").cry)


func _work() -> void:
	at("Soldier").worker = Thread.new()
	at("Soldier").worker.start(OS.get_name)
	at("Soldier").worker.wait_to_finish()


func _has_worker() -> bool:
	return at("Soldier").worker is Thread
