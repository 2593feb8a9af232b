extends "../returns/fixtures/game_test.gd"
## `take_checkpoint()`, `restore_checkpoint()` and `WsrfHistory`.


func test_a_checkpoint_can_be_restored_many_times() -> void:
	await start("board")
	at("Pawn").moves = 1
	var checkpoint := world.take_checkpoint()
	for lap in 3:
		at("Pawn").moves = 5
		await kill(["Rook"])
		check(world.restore_checkpoint(checkpoint).was_successful())
		check_eq(values(["Pawn", "Rook"], "moves"), [1, 0])
	await start_over()


func test_it_changes_the_scene_if_it_has_to() -> void:
	await start("board")
	at("Pawn").moves = 2
	var checkpoint := world.take_checkpoint()
	at("Pawn").moves = 3
	await visit("elsewhere")
	await _check_report(world.restore_checkpoint(checkpoint))
	level = tree.current_scene
	check_eq(values(["Pawn"], "moves"), [2])
	await start_over()


func test_each_has_a_level_that_is_away_as_it_was_then() -> void:
	await start("board")
	at("Rook").moves = 1
	at("Lever").stack.append(1)
	await visit("elsewhere")
	var bytes := world.export_persistent_snapshot(true)
	check_eq(world.export_persistent_snapshot(true), bytes, "with what was kept of the level")
	var left := world.take_checkpoint()
	await rest_cleanly()
	var rested := world.take_checkpoint()
	await visit("board")
	at("Rook").moves = 3
	await visit("elsewhere")
	var played := world.take_checkpoint()
	for pair: Array in [[left, 1], [played, 3], [rested, 0]]:
		await _check_report(world.restore_checkpoint(pair[0]))
		# The second has the level only from what the first has kept of it.
		world.take_checkpoint()
		await _check_report(world.restore_checkpoint(world.take_checkpoint()))
		await visit("board")
		check_eq([at("Rook").moves, at("Lever").stack], [pair[1], [1]])
		await visit("elsewhere")
	await start_over()


func test_a_checkpoint_that_was_not_taken_is_refused() -> void:
	for checkpoint: WsrfCheckpoint in [null, WsrfCheckpoint.new()]:
		expect_error("take_checkpoint()")
		check(not world.restore_checkpoint(checkpoint).was_executed)


func test_an_actor_may_keep_its_own_stack_of_them() -> void:
	await start("board")
	var pawn := at("Pawn")
	var size := world.export_persistent_snapshot(true).size()
	for move in 16:
		pawn.stack.append(world.take_checkpoint())
		pawn.moves += 1
	check(world.export_persistent_snapshot(true).size() < size + 200, "they are in no snapshot")
	for move in 3:
		world.restore_checkpoint(pawn.stack.pop_back())
	check_eq([pawn.moves, pawn.stack.size()], [13, 13])
	pawn.stack.clear()
	await start_over()


func test_a_history_undoes_and_redoes() -> void:
	await start("board")
	var history: WsrfHistory = at("Pawn").history
	var seen := [history.undo(), history.redo()]
	_move(history, 3)
	for step: Callable in [history.undo, history.undo, history.redo, history.redo, history.redo]:
		seen.append([step.call(), at("Pawn").moves])
	check_eq(seen, [false, false, [true, 2], [true, 1], [true, 2], [true, 3], [false, 3]])
	history.undo()
	_move(history, 1)
	check(not history.redo(), "a move drops what could be redone")
	history.clear()
	check(not history.undo(), "it is cleared")
	await start_over()


func test_a_history_keeps_its_last_steps() -> void:
	await start("board")
	var history := WsrfHistory.new()
	history.max_steps = 2
	expect_error("0 for no limit")
	history.max_steps = -1
	_move(history, 5)
	check_eq(
		[history.undo(), history.undo(), history.undo(), at("Pawn").moves], [true, true, false, 3]
	)
	await start_over()


func test_steps_that_have_to_wait_keep_their_order() -> void:
	await start("board")
	var history := WsrfHistory.new()
	_move(history, 3)
	var undo_twice := func(_report): check(history.undo() and history.undo())
	world.snapshot_imported.connect(undo_twice, CONNECT_ONE_SHOT)
	history.undo()
	await frames()
	var seen := [at("Pawn").moves]
	while history.redo():
		seen.append(at("Pawn").moves)
	check_eq(seen, [0, 1, 2, 3])
	await start_over()


func _move(history: WsrfHistory, times: int) -> void:
	for move in times:
		history.record()
		at("Pawn").moves += 1
