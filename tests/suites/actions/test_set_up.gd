extends "fixtures/wait_test.gd"
## What set-up began is not play.

const LOOPS := {"Function": {"habit": "recur"}, "Tween": {"habit": "recur_by_tween"}}


func test_a_save_never_waits_for_a_loop_of_ready() -> void:
	for age in [0.1, 1.0, 7.0]:
		await open_named("loops-%s" % age, LOOPS.merged({"Mill": {"habit": "grind"}}))
		await seconds(age)
		check_eq(await save_and_load(), 0, "frames, after %s s" % age)
		level.free()


func test_a_snapshot_never_advances_such_a_loop() -> void:
	await open(LOOPS)
	for wait in [0.1, 1.0, 7.0]:
		await seconds(wait)
		var before := _steps()
		snapshot()
		check_eq(_steps(), before, "after %s s" % wait)


func test_a_reset_starts_such_a_loop_over_once() -> void:
	await open(LOOPS)
	for wait in [0.1, 1.0, 7.0]:
		await seconds(wait)
		check_eq(rest().respawned, 2, "after %s s" % wait)
		await seconds(1.0)
		check_eq(_steps(), [2, 2], "after %s s" % wait)


func test_a_load_starts_it_over_too() -> void:
	await open(LOOPS)
	await seconds(1.0)
	var save := snapshot()
	await seconds(1.0)
	load_snapshot(save)
	await seconds(1.0)
	check_eq(_steps(), [4, 4])


func test_a_player_keeps_its_loop() -> void:
	await open_one("player", "recur")
	await seconds(1.0)
	check_eq(die().restored, 1)
	await seconds(0.3)
	check_eq([actor().steps, times("ready")], [1, 1])


func test_a_hero_that_ready_enables_after_an_await_can_move_after_a_death() -> void:
	await open({"Hero": {"preset": "player", "habit": "wake_up"}, "Rat": {"habit": "wake_up"}})
	await seconds(0.5)
	for name: String in _cast:
		actor(name).charge = 9.0
	check_eq(die().restored, 2)
	check_eq([actor("Hero").charge, actor("Rat").charge], [1.0, 1.0])


func test_what_play_writes_meanwhile_does_not_join_the_baseline() -> void:
	await open_one("player", "wake_up")
	await frames(5)
	actor().steps = 3
	await seconds(0.5)
	die()
	check_eq([actor().charge, actor().steps], [1.0, 0])


func test_a_set_up_that_ended_after_five_seconds_is_played_again() -> void:
	await open_one("", "wake_up_late")
	await seconds(6.5)
	check_eq([rest().respawned, actor().charge], [1, 0.0])
	await seconds(6.5)
	check_eq(actor().charge, 1.0)


func test_a_node_that_set_up_added_late_is_there_again_after_a_reset() -> void:
	await open_one("enemy", "light_up")
	await seconds(0.5)
	rest()
	await seconds(0.5)
	check_eq([actor().has_node("Lamp"), actor().get_child_count()], [true, 4])


func test_a_looping_platform_is_where_it_was_at_a_checkpoint() -> void:
	await open_one("", "ferry")
	await seconds(3.0)
	var save := snapshot()
	await seconds(2.0)
	load_snapshot(save)
	await seconds(0.5)
	check_near(actor().position.x, 150.0, 20.0, "on its way back")
	check_eq(rest().restored, 1)
	await seconds(1.0)
	check_near(actor().position.x, 300.0, 20.0, "a reset starts it over")


func test_a_tween_that_a_spawner_starts_on_its_new_enemy_is_play() -> void:
	await open({})
	var enemy := scene.instantiate()
	enemy.name = "One"
	state_of(enemy).reset_policy = load("res://addons/wsrf/presets/persistent.tres")
	level.add_child(enemy)
	enemy.create_tween().tween_property(enemy, "position:x", 100.0, 1.0)
	await frames(10)
	await leave_and_return()
	await seconds(1.5)
	check_eq(actor().position.x, 100.0)


func _steps() -> Array:
	return LOOPS.keys().map(func(name): return actor(name).steps)


func test_a_tween_takes_its_first_step_once_whether_a_timer_has_added_its_actor_or_not() -> void:
	_cast = {"One": {"habit": "rise_once"}}
	var by_timer := func(): await tree.create_timer(0.05).timeout
	for begin: Callable in [by_timer, frames]:
		await begin.call()
		_level_key += "+"
		level = await enter(build())
		for before_rest: Callable in [frames, by_timer, frames]:
			await seconds(0.5)
			await before_rest.call()
			actor().free()
			rest()
			await seconds(0.5)
			check_eq([snappedf(actor().charge, 0.001), actor().steps], [6.0, 1])
		level.free()


func test_a_loop_that_the_level_began_in_an_actor_outlasts_a_reset_and_a_load() -> void:
	_cast = {"Function": {}}
	level = build()
	level.ready.connect(actor("Function").recur)
	await enter(level)
	var save := snapshot()
	for restore: Callable in [rest, load_snapshot.bind(save), WorldStateSubsystem.clear_session]:
		await seconds(6.0)
		restore.call()
		await seconds(2.0)
		check(actor("Function").steps in range(3, 6), "%d steps" % actor("Function").steps)


func test_a_respawned_actor_gets_the_calls_that_the_level_made() -> void:
	_cast = {"Function": {}, "Hero": {}}
	level = build()
	level.ready.connect(actor("Function").recur)
	level.ready.connect(actor("Hero").wake_up)
	await enter(level)
	for kill in 2:
		await seconds(6.0)
		actor("Function").free()
		actor("Hero").free()
		check_eq(rest().respawned, 2)
		await seconds(1.0)
		check_eq([actor("Function").steps, actor("Hero").charge], [2, 1.0], "respawn %d" % kill)
	check_eq([rest().respawned, actor("Hero").charge], [1, 1.0], "only the loop starts over")


func test_what_such_a_call_does_before_its_first_await_is_done_once() -> void:
	_cast = {"Guard": {}}
	level = build()
	level.ready.connect(func(): actor("Guard").walk_on([1, 2, 4]))
	await enter(level)
	for is_killed in [true, false, true]:
		await seconds(6.0)
		check_eq(actor("Guard").steps, 3)
		if is_killed:
			actor("Guard").free()
		rest()
		await seconds(1.0)
		check_eq(actor("Guard").steps, 1)
	await seconds(12.0)
	check_eq(actor("Guard").steps, 7)


func test_a_rest_starts_a_loop_of_the_level_over_with_its_rest_parameter() -> void:
	_cast = {"Guard": {}}
	level = build()
	level.ready.connect(func(): actor("Guard").visit(10, 1, 2, 4))
	await enter(level)
	for wait in [1.0, 10.0, 6.0]:
		await seconds(wait)
		rest()
		await seconds(3.5)
		check_eq(actor("Guard").steps, 0, "after %s s" % wait)
		await seconds(5.0)
		check_eq(actor("Guard").steps, 30, "after %s s" % wait)


func test_a_call_of_the_level_adds_its_node_once() -> void:
	_cast = {"Guard": {}}
	level = build()
	var add_plain := func(label: String, x: float):
		var node := Node2D.new()
		node.name = label
		node.position.x = x
		actor("Guard").add_child(node)
	var set_up := func():
		add_plain.call("Before", -1.0)
		actor("Guard").carry_lamp()
		add_plain.call("After", -2.0)
	level.ready.connect(set_up)
	await enter(level)
	var places := func():
		var plain := actor("Guard").get_children().filter(
			func(it): return it.get_class() == "Node2D"
		)
		return plain.map(func(it): return "%s %d" % [it.name, it.position.x])
	for is_freed in [false, true, false]:
		await seconds(6.0)
		if is_freed:
			actor("Guard").free()
		check_eq(rest().respawned, 1)
		check_eq(places.call(), ["Before -1", "Lamp 0", "After -2"])
		await seconds(1.5)
		check_eq(places.call(), ["Before -1", "Lamp 1", "After -2"], "it moves its own lamp")
	var save := snapshot()
	actor("Guard").free()
	load_snapshot(save)
	await seconds(1.2)
	check_eq(places.call().size(), 3, "nor does a load add one")


func test_a_call_of_the_level_adds_its_timer_and_its_actor_once() -> void:
	_cast = {"Guard": {}, "Other": {}}
	level = build()
	level.ready.connect(actor("Guard").keep_time)
	level.ready.connect(actor("Other").keep_time)
	await enter(level)
	await seconds(0.1)
	var count := actor("Guard").get_child_count()
	var key_ids := func():
		var keys := level.get_children().map(func(it): return it.get_node_or_null("Key"))
		return keys.filter(is_instance_valid).map(func(it): return state_of(it).get_stable_id())
	var ids: Array = key_ids.call()
	var request := WsrfResetRequest.new()
	request.reason = WsrfTags.REST
	for budget in [0.0, 0.000001, 0.0]:
		await seconds(6.0)
		request.frame_budget_ms = budget
		await WorldStateSubsystem.request_reset(request).wait()
		await seconds(1.5)
		check_eq([actor("Guard").get_child_count(), actor("Guard").steps], [count, 1], str(budget))
		check_eq(key_ids.call(), ids, str(budget))
	var save := snapshot()
	actor("Guard").get_node("Key").free()
	rest()
	await seconds(0.1)
	check_eq(key_ids.call(), ids.slice(1), "a Persistent key that was taken stays gone")
	check_eq(tree.get_node_count_in_group("keys"), 1)
	actor("Guard").free()
	load_snapshot(save)
	await seconds(1.5)
	check_eq([key_ids.call(), tree.get_node_count_in_group("keys")], [ids, 2])
	check_eq(actor("Guard").get_child_count(), count)


func test_an_entry_that_no_respawn_can_get_is_named() -> void:
	_cast = {"Guard": {}}
	level = build()
	level.ready.connect(func(): actor("Guard").walk_by_heart([1, 2, 4]))
	await enter(level)
	actor("Guard").free()
	expect_warning("walk_by_heart() takes from a list")
	rest()
	await seconds(1.0)


func test_a_respawned_actor_gets_the_arguments_that_the_level_gave() -> void:
	_cast = {"Guard": {}, "Leader": {}}
	level = build()
	level.ready.connect(func(): actor("Guard").walk_route([1, 2, 4], actor("Leader"), 10))
	await enter(level)
	for kill in 2:
		await seconds(13.0)
		check_eq([actor("Guard").steps, actor("Leader").steps], [70, 3], "before kill %d" % kill)
		actor("Guard").free()
		actor("Leader").free()
		check_eq(rest().respawned, 2)
	await seconds(1.0)
	check_eq([actor("Guard").steps, actor("Leader").steps], [10, 1])
