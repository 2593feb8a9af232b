extends "res://suites/reset/fixtures/world_test.gd"
## Actors that the game has moved under another parent.


func test_selected_actor_returns_to_its_parent_and_place() -> void:
	var key := place("Key")
	var hero := place("Hero", PERSISTENT)
	await start()
	key.reparent(hero)
	hero.position = AWAY
	check_counts(rest(), {"restored": 1})
	check_eq([key.get_parent(), key.get_index(), key.global_position], [level, 1, HOME])


func test_actors_that_swapped_places_in_the_tree_are_untangled() -> void:
	var horse := place("Horse")
	var rider := place("Rider", {}, horse)
	await start()
	rider.reparent(level)
	horse.reparent(rider)
	check_counts(rest(), {"restored": 2})
	check_eq([horse.get_parent(), rider.get_parent()], [level, horse])


func test_placed_actor_is_moved_to_its_baseline_parent_before_its_carrier_is_removed() -> void:
	var shelf := add_part("Shelf")
	shelf.position = Vector3.UP
	var key := place("Key", PERSISTENT, shelf)
	await start()
	var where := await _carry(key, spawn("Thief"))
	check_counts(rest(), {"removed": 1})
	await _check_left_at(key, shelf, where)


func test_runtime_actor_is_moved_to_the_container_before_its_carrier_is_removed() -> void:
	var shelf := add_part("Shelf")
	await start()
	var ally := spawn("Ally", PRESERVED, shelf)
	var where := await _carry(ally, spawn("Cart", {}, shelf))
	check_counts(rest(), {"removed": 1, "skipped": 1})
	await _check_left_at(ally, level, where)


func test_carried_actor_is_moved_out_before_its_carrier_is_replaced() -> void:
	var key := place("Key", ONE_SHOT)
	var thief := place("Thief", IF_CHANGED)
	await start()
	var where := await _carry(key, thief)
	check_counts(rest(), {"respawned": 1})
	await _check_left_at(key, level, where)
	check(not state_of(key).is_consumed())


func test_selected_actor_outlives_a_removed_carrier_and_is_restored() -> void:
	var key := place("Key")
	await start()
	await _carry(key, spawn("Thief"))
	check_counts(rest(), {"restored": 1, "removed": 1})
	await _check_left_at(key, level, Transform3D(Basis(), HOME))


func test_carried_actor_that_is_going_too_is_removed() -> void:
	await start()
	var loot := spawn("Loot")
	await _carry(loot, spawn("Thief"))
	check_counts(rest(), {"removed": 2})
	await frames(2)
	check(not is_instance_valid(loot))


func test_actor_that_died_with_its_carrier_respawns_at_home() -> void:
	var key := place("Key")
	await start()
	var thief := spawn("Thief")
	await _carry(key, thief)
	await kill(thief)
	check_counts(rest(), {"respawned": 1})
	check_restored(level.get_node_or_null("Key"))


func test_actor_carried_off_is_not_doubled_when_its_parent_respawns() -> void:
	var crate := place("Crate")
	var key := place("Key", PERSISTENT, crate)
	await start()
	key.reparent(level)
	await kill(crate)
	check_counts(rest(), {"respawned": 1})
	await frames(2)
	check_eq(level.find_children("Key", "", true, false), [key])


func test_actor_carried_out_of_its_level_stays_loaded_when_the_level_leaves() -> void:
	var key := await _carry_out_of_the_cellar()
	check_presence(id_of(key), WsrfSubsystem.PRESENCE_LOADED)
	check_eq(world.find_loaded_actor(id_of(key)), key)


func test_actor_selected_while_its_level_is_away_is_taken_out_and_returns_with_it() -> void:
	var id := id_of(await _carry_out_of_the_cellar())
	check_counts(rest(), {"pending_restore": 7})
	check(not level.has_node("Rat1"))
	await _check_returns_with_the_cellar(id)


func test_actor_that_leaves_with_another_level_does_not_return_with_its_first() -> void:
	var id := id_of(await _carry_out_of_the_cellar())
	level.free()
	await frames()
	var cellar := await load_level(CELLAR)
	check_presence(id, WsrfSubsystem.PRESENCE_STREAMED_OUT)
	check(not cellar.has_node("Rat1"))


## Returns where the load ends up.
func _carry(cargo: Node3D, carrier: Node3D) -> Transform3D:
	await frames()
	cargo.reparent(carrier)
	carrier.position = AWAY
	carrier.rotate_y(1.0)
	await frames()
	return cargo.global_transform


func _check_left_at(actor: Node3D, parent: Node, where: Transform3D) -> void:
	await frames(2)
	if check(is_instance_valid(actor), "it lives"):
		check_eq(actor.get_parent(), parent)
		check_near(actor.global_transform, where)


func _carry_out_of_the_cellar() -> Node:
	await start()
	var cellar := await load_level(CELLAR)
	var rat := cellar.get_node("Rat1")
	rat.reparent(level)
	rat.position = AWAY
	cellar.free()
	await frames()
	return rat


func _check_returns_with_the_cellar(id: String) -> void:
	await frames()
	check_presence(id, WsrfSubsystem.PRESENCE_STREAMED_OUT)
	var cellar := await load_level(CELLAR)
	check_eq(world.find_loaded_actor(id), cellar.get_node("Rat1"))
	check_restored(cellar.get_node("Rat1"))
