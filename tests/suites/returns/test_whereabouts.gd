extends "fixtures/game_test.gd"
## An actor is saved in the level that it was put in, or out of the tree if that is where it is.

var _pocketed: Node


## A node that is out of the tree does not go with its level.
func start_over() -> void:
	await super()
	if is_instance_valid(_pocketed):
		_pocketed.free()


func test_an_instanced_pet_that_came_along_is_saved_where_it_is() -> void:
	await check_each_way("island", _bring.bind("Pet"), _check_the_pet_came)


func test_a_pet_with_no_scene_of_its_own_is_saved_where_it_is() -> void:
	await check_each_way("island", _bring.bind("Cat"), _check_the_cat_came)


func test_a_pickup_that_is_out_of_the_tree_comes_back_so() -> void:
	await check_each_way("dock", _pocket_the_key, _check_the_key_is_pocketed, LOADS)


func test_an_older_save_puts_a_pocketed_pickup_back() -> void:
	await start("dock")
	await save_game()
	_pocket_the_key()
	await frames()
	await load_game()
	check_eq([game.held, values(["Key"], "health")], [null, [10]])


func test_a_player_that_is_saved_between_two_levels_is_in_the_tree_after_a_load() -> void:
	await start("dock")
	var hero := at("Hero")
	hero.health = 4
	level.remove_child(hero)
	await frames()
	await save_game()
	hero.free()
	await start_over()
	await prepare()
	await continue_game()
	check_eq(values(["Hero"], "health"), [4])


func test_a_pocketed_pickup_is_not_in_its_level_again_on_a_return() -> void:
	await start("dock")
	_pocket_the_key()
	await leave_and_return("dock")
	await _check_the_key_is_pocketed("a return")


func test_a_pickup_that_was_pocketed_in_another_level_is_saved_so() -> void:
	await check_each_way("island", _fetch_the_key, _check_the_key_is_not_at_the_dock, LOADS)


func _bring(path: String) -> void:
	await visit("dock")
	var pet := at(path)
	pet.reparent(tree.root)
	await visit("island")
	pet.reparent(at("Beach"))
	pet.health = 4
	pet.position.x = 20


func _check_the_pet_came(way: String) -> void:
	await _check_it_came("Pet", way)


func _check_the_cat_came(way: String) -> void:
	await _check_it_came("Cat", way)


func _check_it_came(name: String, way: String) -> void:
	var paths := ["Beach/" + name]
	check_eq([values(paths, "health"), values(paths, "position:x")], [[4], [20]], way)
	await visit("dock")
	check_eq(at(name), null, way + ": in the level that it came from")


func _pocket_the_key() -> void:
	_pocketed = at("Key")
	game.held = _pocketed
	game.held.health = 4
	level.remove_child(game.held)


func _check_the_key_is_pocketed(way: String) -> void:
	check_eq(at("Key"), null, way)
	if check(is_instance_valid(game.held), way + ": the pocket holds it"):
		check_eq([game.held.is_inside_tree(), game.held.health], [false, 4], way)
		level.add_child(game.held)
		await frames()
		check_eq(values(["Key"], "health"), [4], way + ": put down")


func _fetch_the_key() -> void:
	await visit("dock")
	_pocket_the_key()
	await visit("island")


func _check_the_key_is_not_at_the_dock(way: String) -> void:
	await visit("dock")
	await _check_the_key_is_pocketed(way)
