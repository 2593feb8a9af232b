extends "fixtures/wait_test.gd"
## Short actions are run to their end before a level leaves or a save is taken.


func test_a_chest_that_is_left_while_it_opens_pays_once() -> void:
	await open_one("persistent")
	actor().act(1.0, "gold")
	await frames(10)
	await leave_and_return()
	await seconds(2.0)
	check_progress("One", false, 1)
	check_eq(times("gold"), 1)


func test_a_gun_that_is_saved_in_its_cooldown_shoots_again() -> void:
	await open_one("player")
	actor().act(3.0)
	await save_and_load()
	check_progress("One", false, 1)


func test_a_hero_who_is_saved_while_blinking_can_be_seen_and_hurt() -> void:
	await open_one("player")
	actor().blink()
	await frames(3)
	load_snapshot(snapshot())
	check_eq([actor().visible, actor().is_acting], [true, false])


func test_a_door_that_was_opening_at_a_checkpoint_is_not_stuck() -> void:
	await open_one()
	actor().open_door()
	await frames(10)
	var save := snapshot()
	rest()
	load_snapshot(save)
	check_eq([actor().position.y, actor().is_acting], [100.0, false])


func test_the_actions_of_several_actors_end_in_the_order_of_their_times() -> void:
	await open({"A": {}, "B": {}})
	Worker.Story.deeds.clear()
	actor("A").act(3.0, "third")
	actor("B").act(2.0, "second")
	actor("A").act_then(actor("A").act.bind(0.5, "first"))
	snapshot()
	check_eq(Worker.Story.deeds, ["first", "second", "third"])


func test_nothing_is_advanced_by_more_than_five_seconds() -> void:
	await open_one("enemy")
	actor().act(4.9, "near")
	actor().act(5.1, "far")
	actor().grind()
	await leave_and_return()
	check_eq([times("near"), times("far"), times("flour")], [1, 0, 2])


func test_a_save_does_not_finish_an_actor_that_it_does_not_cover() -> void:
	await open_one()
	actor().act()
	WorldStateSubsystem.export_persistent_snapshot()
	check_progress("One", true, 0)


func test_a_snapshot_can_leave_actions_alone() -> void:
	await open_one("persistent")
	actor().act()
	for _frame in 30:
		WorldStateSubsystem.export_persistent_snapshot(true, false)
		await frames()
	check_progress("One", true, 0)
	await seconds(1.0)
	check_progress("One", false, 1)


func test_save_game_waits_only_until_it_is_quiet() -> void:
	await open_one("persistent")
	actor().act(0.5)
	check_near(float(await save_and_load()), 30.0, 4.0)


func test_save_game_waits_for_a_second_at_most() -> void:
	await open_one("persistent")
	actor().act(4.0)
	check_near(float(await save_and_load()), 60.0, 4.0)
	check_progress("One", false, 1)


func test_a_save_from_a_pause_menu_does_not_wait_and_leaves_no_door_half_open() -> void:
	await open_one("persistent")
	actor().open_door()
	await frames(10)
	tree.paused = true
	check_eq(await save_and_load(), 0, "frames")
	check_eq([actor().position.y, actor().is_acting, tree.paused], [100.0, false, true])


func test_a_change_of_scene_by_a_finishing_action_comes_after_the_save() -> void:
	await open({"Exit": {"preset": "persistent"}, "Rat": {}})
	tree.current_scene = level
	actor("Rat").steps = 4
	actor("Exit").act(0.5)
	actor("Exit").act_then(func(): tree.change_scene_to_node(Node.new()))
	var save := snapshot()
	await frames(3)
	check(not is_instance_valid(level), "the scene has changed")
	WorldStateSubsystem.clear_session()
	level = await enter(build())
	load_snapshot(save)
	check_eq([actor("Exit").steps, actor("Rat").steps], [1, 4])


func test_a_boss_that_is_left_while_dying_drops_its_key() -> void:
	allow_error("Parent node is busy")
	await _check_drop(false, func(): level.queue_free())


func test_it_drops_it_by_a_deferred_call_too() -> void:
	await _check_drop(true, func(): level.queue_free())


func test_it_drops_it_by_a_deferred_call_as_the_scene_changes() -> void:
	var change_scene := func():
		tree.current_scene = level
		tree.change_scene_to_node(Node.new())
	await _check_drop(true, change_scene)


func test_a_second_process_loads_the_finished_actions() -> void:
	await open_named("finished", {"Gun": {"preset": "player"}, "Door": {"preset": "persistent"}})
	actor("Gun").act()
	actor("Door").open_door()
	await frames(10)
	var child := run_child(
		"res://suites/actions/fixtures/load_run.gd", [write_slot(), scene.resource_path]
	)
	check_eq(child.exit_code, 0, child.output)


func _check_drop(is_deferred: bool, leave: Callable) -> void:
	await open_one("boss_until_defeated")
	actor().die_and_drop(is_deferred)
	await frames(10)
	leave.call()
	await frames(3)
	level = await enter(build())
	await frames(2)
	check_eq([actor(), tree.get_node_count_in_group("keys")], [null, 1], "the boss, and its keys")
