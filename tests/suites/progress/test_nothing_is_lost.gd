extends "../streaming/fixtures/world_test.gd"
## Several things happen to one actor in one frame, or while its level is off the tree.

const CHILD := "res://suites/progress/fixtures/quit_run.gd"
const Walker := preload("fixtures/walker.gd")


class Token:
	var on_end: Callable

	func _notification(what: int) -> void:
		if what == NOTIFICATION_PREDELETE:
			on_end.call()


class Listener:
	extends Node

	func hear(_token) -> void:
		pass


func test_actor_taken_out_of_a_destroyed_one_returns_with_its_level() -> void:
	var level := await _take_the_gem_and_break_the_crate()
	level = await reopen(level)
	check(not level.has_node("Crate"))
	check_changed(level.get_node_or_null("Gem"), "the gem")


func test_actor_taken_out_of_a_destroyed_one_is_there_after_a_load() -> void:
	var level := await _take_the_gem_and_break_the_crate()
	var save := world.export_persistent_snapshot(true)
	world.clear_session()
	await frames()
	check(level.has_node("Crate/Gem"), "a new game")
	world.import_persistent_snapshot(save)
	await frames()
	check(not level.has_node("Crate"))
	check_changed(level.get_node_or_null("Gem"), "in the live level")
	await close(level)
	world.import_persistent_snapshot(save)
	check_changed((await open()).get_node_or_null("Gem"), "in a level that enters afterwards")


func test_pending_reset_of_an_actor_whose_place_is_destroyed_leaves_it_where_it_was() -> void:
	var level := await open()
	state_of(level.get_node("Crate")).reset_policy = load("res://addons/wsrf/presets/chest.tres")
	state_of(level.get_node("Crate/Gem")).reset_policy = null
	level.get_node("Crate/Gem").reparent(level)
	change(level.get_node("Gem"))
	await close(level.get_node("Crate"))
	await close(level)
	rest()
	check_changed((await open()).get_node_or_null("Gem"))


func test_load_undoes_a_deletion_that_is_still_queued() -> void:
	var level := await open()
	var stain := spawn(level, "lasting")
	change(stain)
	await frames()
	var ids := [id_at(level, "Relic"), id_of(stain), id_at(level, "Crate/Gem")]
	var save := world.export_persistent_snapshot(true)
	for node in [level.get_node("Relic"), stain, level.get_node("Crate")]:
		node.queue_free()
	check(world.import_persistent_snapshot(save).was_successful())
	await frames(2)
	for id in ids:
		check_eq([nodes_of(id).size(), info(id).consumed, info(id).destroyed], [1, false, false])
	check_changed(world.find_loaded_actor(ids[1]), "the runtime actor")


func test_load_in_the_frame_that_its_level_is_freed_reaches_the_next_copy() -> void:
	var level := await open()
	var summon := spawn(level, "mob")
	change(summon)
	await frames()
	var id := id_of(summon)
	var save := world.export_persistent_snapshot(true)
	level.queue_free()
	world.import_persistent_snapshot(save)
	await frames()
	await open()
	check_changed(world.find_loaded_actor(id))


func test_load_and_new_game_revive_the_dead_of_a_level_that_is_off_the_tree() -> void:
	var level := await open()
	var save := world.export_persistent_snapshot(true)
	for revive in [world.import_persistent_snapshot.bind(save), world.clear_session]:
		await close(level.get_node("Relic"))
		await close(level.get_node("Crate"))
		tree.root.remove_child(level)
		await frames()
		revive.call()
		await enter(level)
		check_authored(level.get_node_or_null("Relic"), 4, "the relic")
		check_authored(level.get_node_or_null("Crate/Gem"), 0, "the gem")


func test_checkpoint_holds_a_resettable_runtime_actor_of_a_level_that_is_off_the_tree() -> void:
	var level := await open()
	var summon := spawn(level, "mob")
	await frames()
	var id := id_of(summon)
	change(summon)
	tree.root.remove_child(level)
	var save := world.export_persistent_snapshot(true)
	level.free()
	world.import_persistent_snapshot(save)
	await open()
	check_changed(world.find_loaded_actor(id))


func test_actor_spawned_as_its_level_is_swapped_for_a_copy_keeps_its_state() -> void:
	var level := await open()
	var stain := spawn(level.get_node("Shelf"), "lasting")
	change(stain)
	var id := id_of(stain)
	level.queue_free()
	level = await open()
	check_changed(world.find_loaded_actor(id))
	check_eq(world.find_loaded_actor(id).get_parent(), level.get_node("Shelf"))


func test_save_from_a_levels_exit_has_what_was_read_in_the_tree() -> void:
	var saves := []
	var level := await enter(_level_with_a_walker())
	level.get_node("Walker").global_position = Vector3(5, 0, 7)
	level.tree_exiting.connect(func(): saves.append(world.export_persistent_snapshot()))
	await close(level)
	world.clear_session()
	world.import_persistent_snapshot(saves[0])
	level = await enter(_level_with_a_walker())
	check_eq(level.get_node("Walker").restored_to, Vector3(5, 0, 7))


func test_save_from_a_destructor_at_quit_holds_the_progress() -> void:
	var path := ProjectSettings.globalize_path("user://at_quit.save")
	var child := run_child(CHILD, [path])
	check_eq(child.exit_code, 0, child.output)
	world.load_from_file(path)
	var level := await open()
	check_changed(level.get_node("Gate"), "the gate")
	check_changed(level.get_node_or_null("Mob"), "the summon")
	check(not level.has_node("Relic") and level.has_node("Chest"))


func test_actor_keeps_its_record_when_replace_by_gives_it_another_node() -> void:
	for new_node: Node3D in [Node3D.new(), Marker3D.new()]:
		var level := make_level()
		var old := make_actor(level, "Post")
		await enter(level)
		var id := id_of(old)
		new_node.name = "Post"
		old.replace_by(new_node)
		old.queue_free()
		await frames(2)
		check_eq(world.find_loaded_actor(id), new_node)
		new_node.position.x = 3
		check_counts(rest(), {"restored": 1})
		check_eq(new_node.position.x, 0.0)
		world.forget_container(world.get_container_id(level))


func test_destructor_of_a_value_that_a_record_held_may_call_the_subsystem() -> void:
	var listener := await enter(Listener.new())
	var level := await open()
	var answers := []
	_bind_token(level.get_node("Rat").renamed, listener, answers)
	await close(level.get_node("Rat"))
	await reopen(level)
	check_eq(answers.size(), 1)


func test_actors_inserted_before_one_sibling_get_their_order_back() -> void:
	for frames_between in [0, 1]:
		var level := make_level()
		make_actor(level, "Last")
		await enter(level)
		for actor_name in ["First", "Second", "Third"]:
			level.move_child(make_actor(level, actor_name), level.get_node("Last").get_index())
			await frames(frames_between)
		await frames()
		var order := level.get_children()
		level.move_child(level.get_node("Third"), 1)
		level.move_child(level.get_node("First"), -1)
		rest()
		check_eq(level.get_children(), order)


func test_explanation_agrees_with_the_reset_about_an_inner_actor() -> void:
	var level := await open()
	var request := WsrfResetRequest.new()
	request.reason = WsrfTags.REST
	var crate := level.get_node("Crate")
	var gem := id_at(level, "Crate/Gem")
	var policy := WsrfResetPolicy.new()
	policy.recreate = WsrfResetPolicy.RECREATE_IF_CHANGED
	state_of(crate).reset_policy = policy
	state_of(crate.get_node("Gem")).reset_policy = null
	check_has(world.explain_reset(gem, request), "would be restored")
	crate.health = 1
	check_has(world.explain_reset(gem, request), "would be respawned")
	check_eq(rest().respawned, 2)
	state_of(level.get_node("Crate")).reset_policy = load("res://addons/wsrf/presets/boss.tres")
	await close(level.get_node("Crate"))
	check_has(world.explain_reset(gem, request), "would be skipped")
	check_eq(rest().skipped, 1)


func _take_the_gem_and_break_the_crate() -> Node:
	var level := await open()
	level.get_node("Crate/Gem").reparent(level)
	change(level.get_node("Gem"))
	await close(level.get_node("Crate"))
	return level


func _level_with_a_walker() -> Node:
	var level := make_level("walker")
	make_actor(level, "Walker", Walker.new(), "persistent")
	return level


## In a function of its own, so that the connection is the token's only holder.
func _bind_token(emitted: Signal, listener: Listener, answers: Array) -> void:
	var token := Token.new()
	token.on_end = func(): answers.append(WorldStateSubsystem.get_actor_ids())
	emitted.connect(listener.hear.bind(token))
