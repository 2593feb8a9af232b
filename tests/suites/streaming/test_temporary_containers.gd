extends "fixtures/world_test.gd"
## Scenes that code adds with no WsrfLevel, and forgetting a level on purpose.


func test_unmarked_scene_is_a_container_of_its_own() -> void:
	var level := await open()
	var first := spawn(level, "wave")
	var second := spawn(level, "wave")
	await frames()
	check(world.get_container_id(first) != world.get_container_id(level))
	check(world.get_container_id(first) != world.get_container_id(second))
	check_eq(world.get_actor_ids("Arena").size(), 4)


func test_resets_work_in_a_temporary_container() -> void:
	var wave := await open("wave")
	change(wave.get_node("Imp"))
	await close(wave.get_node("Ogre"))
	check_counts(rest(), {"restored": 1, "respawned": 1})
	check_authored(wave.get_node("Imp"), 1)
	check_authored(wave.get_node_or_null("Ogre"), 2)


func test_its_resettable_records_go_when_it_leaves() -> void:
	var wave := await open("wave")
	change(wave.get_node("Imp"))
	await close(wave.get_node("Ogre"))
	await close(wave)
	check_eq(world.get_actor_ids(), [])
	wave = await open("wave")
	check_authored(wave.get_node("Imp"), 1)
	check(wave.has_node("Ogre"))


func test_actor_carried_out_of_it_does_not_share_an_id_with_the_next_copy() -> void:
	var wave := await open("wave")
	var imp := wave.get_node("Imp")
	imp.reparent(tree.root)
	await close(wave)
	check_eq(id_of(imp), "")
	wave = await open("wave")
	check_eq(nodes_of(id_at(wave, "Imp")), [wave.get_node("Imp")])


func test_its_records_are_saved_while_it_is_loaded() -> void:
	var wave := await open("wave")
	change(wave.get_node("Imp"))
	await close(wave.get_node("Ogre"))
	var save := world.export_persistent_snapshot(true)
	rest()
	check(world.import_persistent_snapshot(save).was_successful())
	check_changed(wave.get_node("Imp"))
	check(not wave.has_node("Ogre"))


func test_lasting_actors_in_it_are_remembered_while_it_is_away() -> void:
	var hoard := await open("hoard")
	change(hoard.get_node("Lid"))
	await close(hoard.get_node("Crown"))
	hoard = await reopen(hoard)
	check_changed(hoard.get_node("Lid"))
	check(not hoard.has_node("Crown"))


func test_forgotten_level_returns_as_authored() -> void:
	var level := await open()
	var container := world.get_container_id(level)
	var gate := id_at(level, "Gate")
	change(level.get_node("Gate"))
	await close(level.get_node("Relic"))
	await close(level)
	check(world.forget_container(container))
	check_presence(gate, WsrfSubsystem.PRESENCE_UNKNOWN)
	check_eq(world.get_actor_ids(), [])
	level = await open()
	check_eq(id_at(level, "Gate"), gate)
	check_authored(level.get_node("Gate"), 3)
	check(level.has_node("Relic"))


func test_forgetting_a_loaded_level_leaves_its_nodes_and_other_levels() -> void:
	var north := await open("dungeon", "north")
	await open("dungeon", "south")
	change(north.get_node("Rat"))
	check(world.forget_container(world.get_container_id(north)))
	check_counts(rest(), {"restored": 4})
	check_changed(north.get_node("Rat"))
	await close(north)
	north = await open("dungeon", "north")
	check_authored(north.get_node("Rat"), 1)
	check_eq(world.get_actor_ids().size(), 16)


func test_forgotten_level_is_left_out_of_saves() -> void:
	var empty := world.export_persistent_snapshot(true)
	var level := await open()
	var container := world.get_container_id(level)
	change(level.get_node("Gate"))
	await close(level)
	world.forget_container(container)
	check_eq(world.export_persistent_snapshot(true), empty)


func test_forgetting_an_unknown_container_answers_false() -> void:
	await open()
	check(not world.forget_container("0b0e0b0e-0000-4000-8000-000000000000"))
	check_eq(world.get_actor_ids().size(), 8)
