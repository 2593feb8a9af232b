extends "fixtures/wait_test.gd"
## Which waits a reset or a load ends, and which it spares.

const Errand := preload("fixtures/errand.gd")


func test_a_reset_ends_an_await_on_a_tree_timer_without_landing_its_blow() -> void:
	await open_one()
	actor().act(1.0, "blow")
	await _interrupt()
	check_progress("One", false, 0)
	check_eq(times("blow"), 0)


func test_a_load_ends_it_too() -> void:
	await open_one("persistent")
	var save := snapshot()
	actor().act(1.0, "blow")
	await frames(10)
	load_snapshot(save)
	await seconds(2.0)
	check_progress("One", false, 0)
	check_eq(times("blow"), 0)


func test_a_reset_ends_a_wait_for_a_signal_that_no_clock_sends() -> void:
	await open_one()
	actor().act_on(actor().poked)
	rest()
	actor().poked.emit()
	check_progress("One", false, 0)


func test_a_reset_ends_the_coroutines_of_a_component_and_of_an_owned_object() -> void:
	await open({"One": {"script": Errand, "habit": "hire"}})
	actor("One/Hand").act(1.0, "component")
	actor().job.run(tree, Worker.Story.deeds)
	await _interrupt()
	check_eq([times("component"), times("object")], [0, 0])
	actor().job.run(tree, Worker.Story.deeds)
	await seconds(2.0)
	check_eq(times("object"), 1, "the object still works")


func test_a_reset_ends_a_tween_that_the_level_or_the_tree_runs_on_an_actor() -> void:
	await open({"Prop": {}, "Hatch": {}})
	level.create_tween().tween_property(actor("Prop"), "position:y", 60.0, 1.0)
	actor("Hatch").open_hatch()
	await _interrupt()
	check_eq([actor("Prop").position.y, actor("Hatch").position.y], [0.0, 0.0])
	check_progress("Hatch", false, 0)


func test_a_reset_ends_a_tree_timer_that_would_free_the_actor() -> void:
	await open_one()
	actor().crumble()
	await _interrupt()
	check(actor() != null)


func test_other_listeners_of_an_ended_timer_still_hear_it() -> void:
	await open({"One": {}, "Kept": {"preset": "persistent"}})
	var cue: Signal = actor().after(1.0)
	cue.connect(actor().count)
	cue.connect(actor("Kept").count)
	await _interrupt()
	check_eq([actor().steps, actor("Kept").steps], [0, 1])


func test_the_chain_that_asks_for_the_reset_goes_on() -> void:
	await open_one()
	actor().steps = 5
	actor().rest_and_stand_up()
	await seconds(2.0)
	check_eq([times("stood up"), actor().steps], [1, 1])


func test_a_reset_from_a_physics_callback_ends_the_old_and_spares_the_new() -> void:
	await open_one()
	actor().act(1.0, "before")
	var reports := []
	var trap := _overlapping_area()
	var spring := func(_area):
		reports.append(rest())
		actor().act(1.0, "after")
	trap.area_entered.connect(spring, CONNECT_ONE_SHOT)
	_overlapping_area()
	await seconds(2.0)
	check(reports[0].was_queued and reports[0].was_successful(), str(reports))
	check_eq([times("before"), times("after")], [0, 1])


func test_a_wait_for_a_menu_or_an_autoload_is_spared() -> void:
	await open({"Seated": {}, "Listener": {}})
	var menu: Button = await enter(Button.new())
	WorldStateSubsystem.add_user_signal("dawned")
	actor("Seated").act_on(menu.pressed)
	actor("Listener").act_on(Signal(WorldStateSubsystem, "dawned"))
	await _interrupt()
	menu.pressed.emit()
	WorldStateSubsystem.emit_signal("dawned")
	WorldStateSubsystem.remove_user_signal("dawned")
	check_eq([actor("Seated").steps, actor("Listener").steps], [1, 1])


func test_a_boss_finishes_its_death_before_a_reset() -> void:
	await open_one("boss_until_defeated")
	actor().crumble()
	await _interrupt()
	check_eq(actor(), null)


func test_a_call_that_was_deferred_before_a_reset_does_not_land_on_it() -> void:
	await open_one()
	for moment: Signal in [tree.process_frame, tree.physics_frame]:
		await frames(2)
		await moment
		actor().steps = 1
		actor().set_deferred("visible", false)
		actor().count.call_deferred(5)
		rest()
		await frames(2)
		check_eq([actor().visible, actor().steps], [true, 0], moment.get_name())


func test_a_call_that_is_deferred_after_a_reset_lands() -> void:
	await open_one()
	await frames(2)
	actor().steps = 1
	rest()
	actor().count.call_deferred(5)
	await frames(2)
	check_eq(actor().steps, 5)


func _interrupt() -> void:
	await frames(10)
	check_eq(rest().respawned, 0)
	await seconds(2.0)


func _overlapping_area() -> Area2D:
	var area := Area2D.new()
	var shape := CollisionShape2D.new()
	shape.shape = CircleShape2D.new()
	area.add_child(shape)
	level.add_child(area)
	return area
