extends "fixtures/game_test.gd"
## A connection that play made is state of its receiver.


func test_one_from_another_actor_comes_back_for_an_actor_and_for_a_component() -> void:
	await check_each_way("yard", _listen_to_the_bell, _check_both_hear_the_bell)


func test_what_is_bound_comes_back_with_it() -> void:
	await check_each_way("yard", _listen_with_arguments, _check_the_arguments)


func test_one_from_an_autoload_comes_back_whether_or_not_that_is_an_actor() -> void:
	await check_each_way("yard", _listen_to_the_autoloads, _check_it_hears_the_autoloads)


func test_one_to_an_owned_object_comes_back() -> void:
	await check_each_way("yard", _have_an_item_listen, _check_the_item_hears)


func test_an_item_still_tells_its_inventory_of_a_change() -> void:
	await check_each_way("yard", _listen_to_an_item.bind("Gate"), _check_the_gate_hears_its_item)


func test_one_from_the_item_of_another_actor_comes_back() -> void:
	await check_each_way("yard", _listen_to_an_item.bind("Bell"), _check_it_hears_the_other_item)


func test_a_one_shot_connection_comes_back_for_one_shot() -> void:
	await check_each_way("yard", _listen_once, _check_it_hears_once, QUICK_WAYS)


func test_a_spent_one_shot_connection_stays_spent() -> void:
	await check_each_way("yard", _listen_once_and_ring, _check_it_hears_once, QUICK_WAYS)


func test_a_signal_that_play_passed_on_is_passed_on_again() -> void:
	await check_each_way("yard", _pass_the_bell_on, _check_it_is_passed_on)


func test_a_save_warns_once_of_the_lambdas_of_one_signal() -> void:
	await start("yard")
	for word in ["ding", "dong"]:
		at("Gate").hear_by_lambda(at("Bell").rung, word)
	var report: WsrfSaveReport = await world.save_game(SAVE).wait()
	check_eq(report.warnings.size(), 1)
	check_has(report.warnings[0], 'the signal rung of "Bell" to a lambda')


func test_an_older_save_and_a_new_game_drop_it() -> void:
	await start("yard")
	await save_game()
	for undo: Callable in [load_game, new_game]:
		var emitted := [at("Bell").rung, bus.dawned, game.rung]
		for one: Signal in emitted:
			one.connect(at("Gate").hear)
		at("Bell").died.connect(at("Gate").rung.emit)
		await undo.call()
		var counts := (emitted + [at("Bell").died]).map(
			func(it): return it.get_connections().size()
		)
		check_eq(counts, [0, 0, 0, 0], undo.get_method())


func test_a_reset_of_its_receiver_drops_it() -> void:
	await start("yard")
	var emitted := [at("Dog").rung, at("Guard").rung, bus.dawned, game.rung]
	for one: Signal in emitted:
		one.connect(at("Guard").hear)
	at("Dog").died.connect(at("Guard").hear, CONNECT_ONE_SHOT)
	await rest_cleanly()
	var counts := (emitted + [at("Dog").died]).map(func(it): return it.get_connections().size())
	check_eq(counts, [0, 0, 0, 0, 0])


func test_a_reset_keeps_one_from_a_node_of_the_level_that_is_not_reset() -> void:
	await start("yard")
	at("Manager").rung.connect(at("Guard").hear)
	await rest_cleanly()
	at("Manager").rung.emit()
	check_eq(at("Guard").heard.size(), 1)


func test_a_reset_of_its_emitter_alone_keeps_it() -> void:
	await start("yard")
	at("Guard").rung.connect(at("Gate").hear)
	await rest_cleanly()
	at("Guard").rung.emit()
	await kill(["Guard"])
	await rest_cleanly()
	at("Guard").rung.emit()
	check_eq(at("Gate").heard.size(), 2)


func test_the_subscription_of_an_outsider_is_never_dropped() -> void:
	await start("yard")
	await save_game()
	var hud := autoload("Hud", Thing.new())
	at("Guard").rung.connect(hud.hear)
	at("Guard").rung.connect(at("Manager").hear)
	for undo: Callable in [rest_cleanly, load_game, new_game]:
		await undo.call()
		at("Guard").rung.emit()
	check_eq([hud.heard.size(), at("Manager").heard.size()], [3, 3])


func test_signals_are_passed_on_to_and_from_a_respawned_actor() -> void:
	await start("lair")
	for lap in 2:
		at("Beast").die()
		await frames()
		await rest_cleanly()
		level.heard.clear()
		bus.fell.connect(level.hear, CONNECT_ONE_SHOT)
		at("Beast").rung.connect(level.hear.bind("alarm"), CONNECT_ONE_SHOT)
		bus.dawned.emit()
		at("Beast").died.emit()
		check_eq(level.heard, [["alarm"], [at("Beast")]], "lap %d" % lap)


func test_an_added_scene_with_a_sound_is_saved_without_a_warning() -> void:
	await check_each_way("yard", _arm_the_gate, _check_it_is_armed, LOADS)


func _listen_to_the_bell() -> void:
	at("Bell").rung.connect(at("Gate").hear)
	at("Bell").rung.connect(at("Gate/Ear").hear)


func _check_both_hear_the_bell(way: String) -> void:
	at("Bell").rung.emit()
	check_eq(values(["Gate", "Gate/Ear"], "heard"), [[[]], [[]]], way)


func _listen_with_arguments() -> void:
	at("Bell").rung.connect(at("Gate").hear.bind(3, [Vector2.ONE], at("Dog"), at("Gate").die))


func _check_the_arguments(way: String) -> void:
	at("Bell").rung.emit()
	check_eq(at("Gate").heard, [[3, [Vector2.ONE], at("Dog"), at("Gate").die]], way)


func _listen_to_the_autoloads() -> void:
	bus.dawned.connect(at("Gate").hear.bind("bus"))
	game.rung.connect(at("Gate").hear.bind("game"))


func _check_it_hears_the_autoloads(way: String) -> void:
	bus.dawned.emit()
	game.rung.emit()
	check_eq(at("Gate").heard, [["bus"], ["game"]], way)


func _have_an_item_listen() -> void:
	at("Gate").held = Item.new()
	at("Bell").rung.connect(at("Gate").held.hear)
	bus.dawned.connect(at("Gate").held.hear)


func _check_the_item_hears(way: String) -> void:
	at("Bell").rung.emit()
	bus.dawned.emit()
	check_eq(at("Gate").held.heard, 2, way)


func _listen_to_an_item(holder: String) -> void:
	var item := Item.new()
	at(holder).items.append(item)
	item.worn.connect(at("Gate").hear.bind("worn"))


func _check_the_gate_hears_its_item(way: String) -> void:
	at("Gate").items[0].worn.emit()
	check_eq(at("Gate").heard, [["worn"]], way)


func _check_it_hears_the_other_item(way: String) -> void:
	at("Bell").items[0].worn.emit()
	check_eq(at("Gate").heard, [["worn"]], way)


func _listen_once() -> void:
	at("Bell").rung.connect(at("Gate").hear, CONNECT_ONE_SHOT)


func _listen_once_and_ring() -> void:
	_listen_once()
	at("Bell").rung.emit()


func _check_it_hears_once(way: String) -> void:
	at("Bell").rung.emit()
	at("Bell").rung.emit()
	check_eq(at("Gate").heard.size(), 1, way)


func _pass_the_bell_on() -> void:
	at("Bell").rung.connect(at("Gate").rung.emit)


func _check_it_is_passed_on(way: String) -> void:
	at("Gate").rung.connect(at("Manager").hear)
	at("Bell").rung.emit()
	check_eq(at("Manager").heard.size(), 1, way)


func _arm_the_gate() -> void:
	at("Gate").add_child(build("spear"))


func _check_it_is_armed(way: String) -> void:
	check(at("Gate/Spear/Swish") and at("Gate/Spear/Swish").stream, way)
