extends "res://suites/reset/fixtures/world_test.gd"
## What a Stable ID is derived from, and what it does not depend on.


func test_every_actor_in_nested_instances_has_its_own_uuid() -> void:
	await load_level(CELLAR)
	var ids := Array(world.get_actor_ids())
	check_eq(ids.size(), 7)
	check(ids.all(is_uuid), str(ids))


func test_fifty_instances_of_one_scene_need_no_editing() -> void:
	for index in 50:
		add_part("Nest%d" % index, level, load(NEST).instantiate())
	await start()
	check_counts(rest(), {"restored": 100})


func test_ids_are_the_same_in_another_process() -> void:
	await load_level(CELLAR)
	var child := run_child("res://suites/identity/fixtures/print_ids.gd", [CELLAR])
	check_eq(child.exit_code, 0, child.output)
	check_eq(world.get_actor_ids().size(), 7)
	check_has(child.output, ",".join(world.get_actor_ids()))


func test_id_is_the_same_after_a_respawn_and_a_reload() -> void:
	var cellar := await load_level(CELLAR)
	var id := await kill(cellar.get_node("NestA/Pup"))
	rest()
	check_eq(id_of(cellar.get_node("NestA/Pup")), id)
	cellar.free()
	cellar = await load_level(CELLAR)
	check_eq(id_of(cellar.get_node("NestA/Pup")), id)


func test_id_works_from_the_actors_ready_on() -> void:
	var cellar := await load_level(CELLAR)
	var id := id_of(cellar.get_node("Rat1"))
	check_eq(cellar.get_node("Rat1").vault.id_at_ready, id, "placed")
	await kill(cellar.get_node("Rat1"))
	rest()
	check_eq(cellar.get_node("Rat1").vault.id_at_ready, id, "respawned")
	var add := spawn("Add", {}, cellar)
	await frames()
	check(is_uuid(add.vault.id_at_ready))
	check_eq(add.vault.id_at_ready, id_of(add), "runtime")


func test_is_consumed_works_from_the_actors_ready_on() -> void:
	for visit in 2:
		var room := make_level("vault")
		var chest := place("Chest", ONE_SHOT, room)
		await enter(room)
		check_eq(chest.vault.consumed_at_ready, visit == 1, "visit %d" % visit)
		if visit == 0:
			state_of(chest).consume(false)
		room.free()


func test_id_stays_when_the_actor_is_renamed_or_moved_in_play() -> void:
	var rat := place("Rat")
	var roof := add_part("Roof")
	await start()
	var id := id_of(rat)
	rat.name = "Mouse"
	rat.reparent(roof)
	await frames()
	check_eq([id_of(rat), world.get_actor_ids()], [id, [id]])


func test_id_ignores_the_levels_name_and_the_order_of_siblings() -> void:
	var edit := func(cellar):
		cellar.name = "Basement"
		cellar.move_child(cellar.get_node("Rat1"), -1)
	check_eq(await _id_in_cellar("Rat1", edit), await _id_in_cellar("Rat1"))


func test_without_wsrf_id_the_path_is_the_local_id() -> void:
	var renamed := await _id_in_cellar("Mouse", _rename.bind("Rat1", "Mouse"))
	check(renamed != await _id_in_cellar("Rat1"))


func test_wsrf_id_keeps_the_id_when_the_author_renames_or_moves_the_actor() -> void:
	var move := func(cellar):
		var king: Node = cellar.get_node("King")
		king.owner = null
		king.reparent(add_part("Throne", cellar), false)
		king.owner = cellar
	var id := await _id_in_cellar("King")
	check_eq(await _id_in_cellar("Queen", _rename.bind("King", "Queen")), id)
	check_eq(await _id_in_cellar("Throne/King", move), id)


func test_id_follows_the_local_id_of_each_instance_around_the_actor() -> void:
	var pinned := await _id_in_cellar("Den/Pup", _rename.bind("NestB", "Den"))
	var unpinned := await _id_in_cellar("Den/Mother", _rename.bind("NestA", "Den"))
	check_eq(pinned, await _id_in_cellar("NestB/Pup"))
	check(unpinned != await _id_in_cellar("NestA/Mother"))


func test_same_place_in_another_level_has_another_id() -> void:
	var rekey := func(cellar): cellar.get_node("WsrfLevel").instance_key = "second"
	check(await _id_in_cellar("King", rekey) != await _id_in_cellar("King"))


func test_of_two_claims_on_one_id_the_first_keeps_it_and_the_other_uses_its_path() -> void:
	expect_warning("Rat2")
	expect_warning("King")
	var claim := func(cellar): cellar.get_node("Rat2").set_meta("wsrf_id", "king")
	var unpin := func(cellar): cellar.get_node("King").remove_meta("wsrf_id")
	check_eq(await _id_in_cellar("Rat2", claim), await _id_in_cellar("King"))
	check_eq(await _id_in_cellar("King", claim), await _id_in_cellar("King", unpin))


func test_both_claimants_of_one_id_respawn_as_themselves() -> void:
	expect_warning("Second")
	var actors := [place("First", {"wsrf_id": "twin"}), place("Second", {"wsrf_id": "twin"})]
	await start()
	var ids := [await kill(actors[0]), await kill(actors[1])]
	check_counts(rest(), {"respawned": 2})
	check_eq([id_of(level.get_node("First")), id_of(level.get_node("Second"))], ids)


func test_blank_wsrf_id_counts_as_none() -> void:
	var blank := func(cellar): cellar.get_node("Rat1").set_meta("wsrf_id", "")
	check_eq(await _id_in_cellar("Rat1", blank), await _id_in_cellar("Rat1"))


func test_runtime_actor_gets_a_fresh_id() -> void:
	await start()
	var first := await kill(spawn("Add"))
	check(is_uuid(first))
	check(id_of(spawn("Add")) != first)


func test_runtime_actors_wsrf_id_is_combined_with_its_containers() -> void:
	await start()
	var other := await enter(make_level())
	var id := await kill(spawn("Stain", {"wsrf_id": "stain"}))
	check_eq(id_of(spawn("Blot", {"wsrf_id": "stain"})), id)
	check(id_of(spawn("Stain", {"wsrf_id": "stain"}, other)) != id)


func test_two_living_runtime_actors_never_share_an_id() -> void:
	expect_warning("stain")
	await start()
	var first := spawn("First", {"wsrf_id": "stain"})
	var id := id_of(first)
	var second := spawn("Second", {"wsrf_id": "stain"})
	await frames(2)
	var holders := [first, second].filter(
		func(actor): return is_instance_valid(actor) and id_of(actor) == id
	)
	check_eq(holders, [world.find_loaded_actor(id)])


func test_duplicate_of_a_living_actor_is_another_actor() -> void:
	var rat := place("Rat")
	await start()
	var copy := rat.duplicate(Node.DUPLICATE_SCRIPTS)
	level.add_child(copy)
	check(is_uuid(id_of(copy)) and id_of(copy) != id_of(rat))
	check_counts(rest(), {"restored": 1, "removed": 1})


## The id at `path` in a cellar that its author changed with `edit`. Leaves no record behind.
func _id_in_cellar(path: String, edit := Callable()) -> String:
	var cellar: Node = load(CELLAR).instantiate()
	if edit:
		edit.call(cellar)
	await enter(cellar)
	var id := id_of(cellar.get_node(path))
	var container := world.get_container_id(cellar)
	check(is_uuid(id), path)
	cellar.free()
	world.forget_container(container)
	return id


func _rename(cellar: Node, from: String, to: String) -> void:
	cellar.get_node(from).name = to
