extends "../returns/fixtures/game_test.gd"
## `reset_actor()`, and the signal `state_restored`.


func test_it_resets_that_actor_alone_whatever_its_triggers() -> void:
	await start("board")
	for given: Variant in [at("Pawn"), state_of(at("Pawn")), " %s " % id_of(at("Pawn")).to_upper()]:
		at("Pawn").moves = 1
		at("Rook").moves = 1
		check_eq(world.reset_actor(given).restored, 1)
		check_eq(values(["Pawn", "Rook"], "moves"), [0, 1])
	await start_over()


func test_it_may_be_dead_or_away() -> void:
	await start("board")
	var id := id_of(at("Pawn"))
	await kill(["Pawn"])
	check_eq(world.reset_actor(id, WsrfTags.REST).respawned, 1)
	await kill(["Pawn", "Rook"])
	await visit("elsewhere")
	check_eq(world.reset_actor(id).pending_restore, 1)
	await visit("board")
	check_eq(values(["Pawn", "Rook"], "moves"), [0, null])
	await start_over()


func test_what_no_reset_may_select_is_refused() -> void:
	await start("board")
	var causes := {"Persistent": at("Lever"), "is no actor": level, "is null": null, "no record": "x"}
	for cause: String in causes:
		expect_error(cause)
		check(not world.reset_actor(causes[cause]).was_executed, cause)
	await start_over()


func test_state_restored_comes_after_a_reset_a_return_and_a_load() -> void:
	var seen := []
	var listen := func(node: Node) -> void:
		if node is WsrfStateNode and node.get_parent().name == "Rook":
			node.state_restored.connect(func(): seen.append(node.get_parent().moves))
	tree.node_added.connect(listen)
	await start("board")
	await rest_cleanly()
	at("Rook").moves = 2
	await leave_and_return("board")
	await save_game()
	at("Rook").moves = 3
	await load_game()
	await continue_game()
	check_eq(seen, [0, 2, 2, 2])
	tree.node_added.disconnect(listen)
	await start_over()
