extends "../streaming/fixtures/world_test.gd"
## An actor belongs to whichever level it is put in.

var _home: Node
var _town: Node
var _id := ""


func test_it_keeps_its_id_and_belongs_to_the_new_level() -> void:
	await _move("Gate")
	check_eq(id_at(_town, "Shelf/Traveller"), _id)
	check_eq(info(_id).container_id, world.get_container_id(_town))


func test_it_returns_with_the_new_level_and_not_with_the_old() -> void:
	await _move("Gate")
	await _close_both()
	_home = await open()
	check_eq(nodes_of(_id), [], "the old level alone")
	await close(_home)
	_town = await open("dungeon", "town")
	_check_in_town("the new level alone")
	_home = await open()
	_check_in_town("both")


func test_it_is_saved_in_the_new_level() -> void:
	await _move("Gate")
	var save := world.export_persistent_snapshot()
	for order in [["home", "town", "load"], ["load", "home", "town"], ["load", "town", "home"]]:
		await _forget_both()
		for step in order:
			if step == "load":
				check(world.import_persistent_snapshot(save).was_successful())
			elif step == "home":
				_home = await open()
			else:
				_town = await open("dungeon", "town")
			await frames()
		_check_in_town(str(order))
		save = world.export_persistent_snapshot()


func test_older_save_and_new_game_put_it_back() -> void:
	await _open_both()
	var before := world.export_persistent_snapshot()
	for undo in [world.import_persistent_snapshot.bind(before), world.clear_session]:
		for is_town_away in [false, true]:
			await _move("Gate")
			if is_town_away:
				await close(_town)
			undo.call()
			await frames()
			check_authored(_home.get_node_or_null("Gate"), 3)
			if is_town_away:
				_town = await open("dungeon", "town")
			check_eq(nodes_of(_id).size(), 1)


func test_reset_returns_a_resettable_one_to_the_level_that_placed_it() -> void:
	await _move("Rat")
	rest()
	check_authored(_home.get_node_or_null("Rat"), 1, "both levels here")
	await _move("Rat")
	await close(_home)
	rest()
	await frames()
	check_eq(nodes_of(_id), [], "its own level is away")
	check_authored((await open()).get_node_or_null("Rat"), 1, "that level returns")


func test_it_stays_consumed_in_both_levels() -> void:
	await _move("Relic")
	await close(_town.get_node("Shelf/Traveller"))
	var save := world.export_persistent_snapshot()
	await _forget_both()
	world.import_persistent_snapshot(save)
	await _open_both()
	check_eq([nodes_of(_id), info(_id).consumed], [[], true])


func test_actor_inside_it_goes_along() -> void:
	await _move("Crate")
	var gem := id_at(_town, "Shelf/Traveller/Gem")
	change(world.find_loaded_actor(gem))
	await _close_both()
	await _open_both()
	check_eq(nodes_of(gem).size(), 1)
	check_changed(_town.get_node_or_null("Shelf/Traveller/Gem"))


func test_runtime_actor_is_carried_next_door() -> void:
	await _open_both()
	var loot := build("lasting")
	_home.add_child(loot)
	await frames()
	_id = id_of(loot)
	_carry(loot)
	await close(_home)
	var save := world.export_persistent_snapshot()
	await close(_town)
	world.clear_session()
	world.import_persistent_snapshot(save)
	await _open_both()
	_check_in_town("after a load")


func _open_both() -> void:
	_home = await open()
	_town = await open("dungeon", "town")


func _close_both() -> void:
	await close(_home)
	await close(_town)


func _forget_both() -> void:
	var ids := [_home, _town].map(world.get_container_id)
	await _close_both()
	ids.map(world.forget_container)


func _move(actor_name: String) -> void:
	if _home == null:
		await _open_both()
	var actor := _home.get_node(actor_name)
	_id = id_of(actor)
	_carry(actor)
	await frames()


func _carry(actor: Node) -> void:
	actor.name = "Traveller"
	actor.reparent(_town.get_node("Shelf"))
	change(actor)


func _check_in_town(what: String) -> void:
	check_changed(_town.get_node_or_null("Shelf/Traveller"), what)
	check_eq(nodes_of(_id).size(), 1, what)
