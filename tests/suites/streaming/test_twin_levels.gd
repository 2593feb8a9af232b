extends "fixtures/world_test.gd"
## Several copies of one level's scene.


func test_copies_with_keys_have_their_own_ids() -> void:
	var north := await open("dungeon", "north")
	var south := await open("dungeon", "south")
	check(world.get_container_id(north) != world.get_container_id(south))
	check_eq(world.get_actor_ids().size(), 16)
	check_eq(info(id_at(south, "Rat")).container_id, world.get_container_id(south))


func test_state_follows_the_key_and_not_the_order_of_loading() -> void:
	var north := await open("dungeon", "north")
	var south := await open("dungeon", "south")
	change(north.get_node("Rat"))
	await close(north)
	await close(south)
	south = await open("dungeon", "south")
	north = await open("dungeon", "north")
	check_changed(north.get_node("Rat"))
	check_authored(south.get_node("Rat"), 1)


func test_reset_in_context_reaches_one_copy() -> void:
	var north := await open("dungeon", "north")
	var south := await open("dungeon", "south")
	change(north.get_node("Rat"))
	change(south.get_node("Rat"))
	var bonfire := north.get_node("Shelf")
	var report := world.reset_world_region_in_context("Dungeon", WsrfTags.REST, bonfire)
	check_counts(report, {"restored": 4})
	check_authored(north.get_node("Rat"), 1)
	check_changed(south.get_node("Rat"))


func test_request_may_name_a_copy_that_is_away() -> void:
	var north := await open("dungeon", "north")
	await open("dungeon", "south")
	var request := WsrfResetRequest.new()
	request.reason = WsrfTags.REST
	request.container_context = world.get_container_id(north)
	await close(north)
	check_counts(world.request_reset(request), {"pending_restore": 4})


func test_copies_placed_in_a_scene_are_told_apart_by_their_place() -> void:
	var keep := await open("keep")
	var containers := {}
	for path in [".", "East", "West"]:
		containers[world.get_container_id(keep.get_node(path))] = true
	check_eq(containers.size(), 3)
	change(keep.get_node("West/Rat"))
	keep = await reopen(keep)
	check_changed(keep.get_node("West/Rat"))
	check_authored(keep.get_node("East/Rat"), 1)


func test_freeing_a_placed_level_streams_it_out() -> void:
	var keep := await open("keep")
	var rat := id_at(keep, "East/Rat")
	await close(keep.get_node("East"))
	check_presence(rat, WsrfSubsystem.PRESENCE_STREAMED_OUT)
	check_counts(rest(), {"restored": 4, "pending_restore": 4})


func test_level_takes_over_from_a_twin_that_is_queued_for_deletion() -> void:
	var old := await open()
	var ids := world.get_actor_ids()
	var rat := id_at(old, "Rat")
	change(old.get_node("Rat"))
	old.get_node("Bat").queue_free()
	old.queue_free()
	var level := await open()
	await frames()
	check_eq(world.get_actor_ids(), ids)
	check_eq(world.find_loaded_actor(rat), level.get_node("Rat"))
	check_changed(level.get_node("Rat"))
	check(not level.has_node("Bat"))
	check(level.has_node("Relic"), "the old copy's end consumes nothing")


func test_second_live_copy_without_a_key_is_temporary() -> void:
	var first := await open()
	var ids := world.get_actor_ids()
	expect_warning("instance_key")
	var second := await open()
	check(id_at(second, "Rat") not in ids)
	change(second.get_node("Rat"))
	change(first.get_node("Rat"))
	check_counts(
		world.reset_world_region_in_context("Dungeon", WsrfTags.REST, second), {"restored": 4}
	)
	check_authored(second.get_node("Rat"), 1)
	await close(second)
	check_eq(world.get_actor_ids(), ids)
	check_changed(world.find_loaded_actor(id_at(first, "Rat")))
