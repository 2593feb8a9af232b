extends "fixtures/game_test.gd"
## A player that an autoload makes, and that each level puts among its own nodes.

const Party := preload("fixtures/party.gd")

var _party: Party


func prepare() -> void:
	_party = autoload("Party", Party.new())
	await super()


## The game takes him back before it changes scene by itself.
func visit(scene: String) -> void:
	_party.hero.reparent(_party)
	await super(scene)


func test_he_is_saved_with_his_place() -> void:
	await check_each_way("road", _walk, _check_he_walked, LOADS)


func test_continuing_does_not_free_him_with_the_old_scene() -> void:
	await start("road")
	var hero := _party.hero.get_instance_id()
	await save_game()
	for lap in 2:
		_walk()
		await continue_game()
		if check(is_instance_id_valid(hero), "he lives"):
			check_eq([_party.hero.health, _party.hero.position], [10, Vector2.ZERO])
			check_eq(at("Walkers").get_children(), [_party.hero])


func test_he_keeps_his_state_from_level_to_level() -> void:
	await start("road")
	_walk()
	await leave_and_return("road")
	_check_he_walked("a return")


func _walk() -> void:
	_party.hero.position = Vector2(70, 30)
	_party.hero.health = 2


func _check_he_walked(way: String) -> void:
	check_eq([_party.hero.health, _party.hero.position], [2, Vector2(70, 30)], way)
	check_eq(at("Walkers").get_children(), [_party.hero], way)
