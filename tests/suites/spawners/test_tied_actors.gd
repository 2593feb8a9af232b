extends "fixtures/spawner_test.gd"
## Runtime actors go with the actor that they are inside of, held by or connected to.

const PERSISTENT := {"persistence_mode": WsrfResetPolicy.MODE_PERSISTENT}
const RECREATED := {"recreate": WsrfResetPolicy.RECREATE_IF_CHANGED}


func test_wave_follows_a_reset_that_selects_only_its_owner() -> void:
	for tie in TIES:
		var den := await open_den(tie, {"reset_triggers": ["Flood"]})
		await play(den)
		var request := WsrfResetRequest.new()
		request.reason = "Flood"
		check_has(world.explain_reset(id_of(minions()[0]), request), "would be restored")
		check_counts(world.request_reset(request), {"restored": 2, "respawned": 1, "removed": 1})
		await frames(2)
		_check_first_wave(den, tie)
		await forget(den)


func test_return_gives_the_actors_that_it_left_with() -> void:
	for tie in TIES:
		var den := await open_den(tie)
		await play(den)
		for visit in 2:
			await close(den)
			den = await open_den(tie)
		check_played(den, tie)
		await forget(den)


func test_reset_while_the_level_is_away_gives_the_wave_of_the_baseline() -> void:
	for tie in TIES:
		var den := await open_den(tie, {"reset_triggers": ["Flood"]})
		await play(den)
		await close(den)
		world.reset_world("Flood")
		den = await open_den(tie, {"reset_triggers": ["Flood"]})
		_check_first_wave(den, tie)
		await forget(den)


func test_owner_that_returns_at_its_baseline_has_the_wave_of_that() -> void:
	for tie in TIES:
		var den := await open_den(tie, RECREATED)
		await play(den)
		await close(den)
		den = await open_den(tie, RECREATED)
		_check_first_wave(den, tie)
		await forget(den)


func test_actor_that_returns_at_its_baseline_is_connected_again() -> void:
	for how in ["return", "load"]:
		var den := await open_den("connected")
		den.get_node("Spawner").spawn(1)
		state_of(minions()[2]).reset_policy = policy(RECREATED)
		await frames()
		minions()[2].health = 6
		var save := world.export_persistent_snapshot(true)
		if how == "load":
			await forget(den)
			world.import_persistent_snapshot(save)
		else:
			await close(den)
		den = await open_den("connected")
		check_eq(healths(), [10, 10, 6 if how == "load" else 10], how)
		minions().map(func(minion): minion.die())
		check_eq(den.get_node("Spawner").alive, 0, how)
		await forget(den)


func test_checkpoint_gives_the_actors_that_were_saved() -> void:
	for tie in TIES:
		var den := await open_den(tie)
		await play(den)
		var save := world.export_persistent_snapshot(true)
		rest()
		await frames()
		check(world.import_persistent_snapshot(save).was_successful())
		await frames()
		check_played(den, tie)
		await forget(den)


func test_save_of_a_persistent_owner_holds_its_actors_for_another_process() -> void:
	var stem := ProjectSettings.globalize_path("user://den_")
	for tie in TIES:
		var den := await open_den(tie, PERSISTENT)
		await play(den)
		check_eq(world.save_to_file(stem + tie), OK)
		await forget(den)
	var child := run_child("res://suites/spawners/fixtures/second_run.gd", [stem])
	check_eq(child.exit_code, 0, child.output)


func test_copy_that_rolls_another_size_of_wave_has_the_one_that_it_left_with() -> void:
	var den := await open_den("connected")
	for size in [3, 1]:
		await close(den)
		Spawner.first_wave = size
		den = await open_den("connected")
		Spawner.first_wave = 2
		check_eq([healths(), den.get_node("Spawner").alive], [[10, 10], 2], "size %d" % size)


func test_later_actor_that_a_lambda_listened_to_is_a_warning() -> void:
	var den := await open_den("lambda")
	await play(den)
	await close(den)
	expect_warning("connected to a lambda")
	await open_den("lambda")
	check_eq(healths(), [4, 6])


func test_actor_that_is_tied_to_nothing_is_gone_after_a_return() -> void:
	var den := await open_den("connected")
	den.add_child(Spawner.MINION.instantiate())
	await close(den)
	await open_den("connected")
	check_eq(healths(), [10, 10])


func _check_first_wave(den: Node, what: String) -> void:
	var spawner := den.get_node("Spawner")
	check_eq([healths(), spawner.alive], [[10, 10], 2], what)
	if spawner.tie == "held":
		check_eq(spawner.minions, minions(), what + ": held")
	elif spawner.tie != "inside":
		minions().map(func(minion): minion.die())
		check_eq(spawner.alive, 0, what + ": connected once each")
