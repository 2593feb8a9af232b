extends "res://suites/saves/fixtures/save_test.gd"
## What `_ready` tells WSRF is told again by every new copy of the actor, and must cost it nothing.


func test_an_origin_that_it_has_already_keeps_its_record() -> void:
	var options := WsrfRegistrationOptions.new()
	options.actor_origin = WsrfStateNode.ORIGIN_PLACED
	var register := func(actor): world.register_actor(actor, options)
	var level := await _open_with("Gate", register)
	change(level.get_node("Gate"))
	await close(level)
	check_changed((await _open_with("Gate", register)).get_node("Gate"))


func test_an_id_from_options_outlasts_a_return_and_a_respawn() -> void:
	var options := WsrfRegistrationOptions.new()
	options.id = "king"
	var register := func(actor): world.register_actor(actor, options)
	var level := await _open_with("Rat", register)
	var id := id_at(level, "Rat")
	change(level.get_node("Rat"))
	await close(level)
	level = await _open_with("Rat", register)
	check_changed(level.get_node("Rat"))
	level.child_entered_tree.connect(func(actor): actor.ready.connect(register.bind(actor)))
	for _lap in 2:
		await close(level.get_node("Rat"))
		check_counts(rest(), {"restored": 3, "respawned": 1})
		check_eq(id_at(level, "Rat"), id)
		check_authored(level.get_node("Rat"), 1)


func test_a_policy_from_ready_is_the_authored_one_when_a_save_is_loaded() -> void:
	var once := policy({"persistence_mode": WsrfResetPolicy.MODE_ONE_SHOT})
	var assign := func(actor): state_of(actor).reset_policy = once
	var level := await _open_with("Rat", assign)
	state_of(level.get_node("Rat")).consume(false)
	var bytes := world.export_persistent_snapshot()
	await quit_game(level)
	import_ok(bytes)
	level = await _open_with("Rat", assign)
	check(state_of(level.get_node("Rat")).is_consumed())


func _open_with(path: String, in_ready: Callable) -> Node:
	var level := build("dungeon")
	var actor := level.get_node(path)
	actor.ready.connect(func(): in_ready.call(actor))
	return await enter(level)
