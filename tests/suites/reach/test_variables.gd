extends "fixtures/reach_test.gd"
## Variables are read without their getters, may change their type, and can be listed.


func test_what_a_getter_returns_is_not_written_back() -> void:
	await check_captured("dojo", _train, _strengths)


func test_no_getter_runs() -> void:
	await start("dojo")
	at("Fighter").secret = 1
	await leave_and_return("dojo")
	await save_game()
	await rest_cleanly()
	await continue_game()
	check_eq(bus.events, [])
	check_eq([at("Fighter").secret, bus.events], [1, ["read"]])


func test_a_built_in_script_is_captured_with_its_inner_class_and_past_its_getters() -> void:
	await check_captured("dojo", _trade, _accounts)


func test_an_untyped_variable_may_change_its_type() -> void:
	await check_captured("dojo", _change_types, _untyped)


func test_the_listed_scope_captures_what_is_listed() -> void:
	await check_captured("dojo", _tire_the_monk, _listed)


func test_the_listed_scope_keeps_nothing_else() -> void:
	await check_each_way("dojo", _tire_the_monk, _check_the_rest_is_fresh, WITH_NEW_NODES)


func _train() -> void:
	at("Fighter").damage = 1
	at("Fighter").armour = 4


func _strengths() -> Array:
	return [at("Fighter").damage, at("Fighter").armour]


func _trade() -> void:
	at("Trader").price = 20
	at("Trader").purse.coins = 0
	at("Trader").purse.worth = 2


func _accounts() -> Array:
	return [at("Trader").price, at("Trader").purse.coins, at("Trader").purse.worth]


func _change_types() -> void:
	at("Fighter").reach = 16.5
	at("Fighter").loot = [Vector2.ONE]


func _untyped() -> String:
	return var_to_str([at("Fighter").reach, at("Fighter").loot])


func _tire_the_monk() -> void:
	at("Monk").health = 2
	at("Monk").items.append("bead")
	at("Monk").held = "bowl"
	at("Monk").position.x = 5
	at("Monk/Staff").rotation = 0.5
	at("Monk/Staff").hide()


func _listed() -> Array:
	return [at("Monk").health, at("Monk").items.duplicate(), at("Monk/Staff").rotation]


func _check_the_rest_is_fresh(way: String) -> void:
	check_eq(
		[at("Monk").held, at("Monk").position.x, at("Monk/Staff").visible], [null, 0, true], way
	)
