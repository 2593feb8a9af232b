extends "fixtures/game_test.gd"
## An object that was given away is its new holder's, and the giver's reset makes itself another.


func test_a_reset_gives_the_smith_another_sword_each_time() -> void:
	await start("bazaar")
	for lap in 3:
		_sell()
		await rest_cleanly()
		check_eq(_sharpnesses("Smith"), [3], "lap %d" % lap)
	check_eq(_sharpnesses("Buyer"), [9, 9, 9])


func test_a_respawned_smith_has_another_sword() -> void:
	await start("bazaar")
	_sell()
	await kill(["Smith"])
	await _check_a_rest_makes_another("a respawn")


func test_a_sword_that_an_autoload_was_given_is_left_alone() -> void:
	await start("bazaar")
	game.items.append(at("Smith").items.pop_back())
	game.items[0].sharpness = 9
	await rest_cleanly()
	check_eq([game.items[0].sharpness, _sharpnesses("Smith")], [9, [3]])


func test_the_sale_comes_back_and_a_rest_then_makes_another() -> void:
	await check_each_way("bazaar", _sell, _check_sold)


func test_both_swords_come_back_after_a_rest() -> void:
	await check_each_way("bazaar", _sell_and_rest, _check_each_has_one)


func _sharpnesses(path: String) -> Array:
	return at(path).items.map(func(item): return item.sharpness)


func _sell() -> void:
	var sword: Item = at("Smith").items.pop_back()
	at("Buyer").items.append(sword)
	sword.sharpness = 9


func _sell_and_rest() -> void:
	_sell()
	await rest_cleanly()


func _check_sold(way: String) -> void:
	check_eq([_sharpnesses("Smith"), _sharpnesses("Buyer")], [[], [9]], way)
	await _check_a_rest_makes_another(way + ", and a rest")


func _check_a_rest_makes_another(way: String) -> void:
	await rest_cleanly()
	_check_each_has_one(way)


func _check_each_has_one(way: String) -> void:
	check_eq([_sharpnesses("Smith"), _sharpnesses("Buyer")], [[3], [9]], way)
