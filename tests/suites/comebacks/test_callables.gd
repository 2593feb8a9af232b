extends "fixtures/comeback_test.gd"
## Lambdas that look alike, and methods that others keep, when an actor gets new nodes.

const LOOKOUTS := ["Flat", "Solid"]
## Three lambdas that capture nothing, three that capture the same, and three that each differ.
const WORDS := ["a", "b", "c", "same", "same", "same", "x", "y", "z"]


func test_each_lambda_of_the_level_hears_the_actor_once_and_in_order() -> void:
	await check_each_renewal("watch", LOOKOUTS, _check_the_level_hears)


func test_each_lambda_of_the_actor_hears_the_level_once() -> void:
	await check_each_renewal("watch", LOOKOUTS, _check_the_actor_hears)


func test_lambdas_hear_an_actor_that_was_dead_when_its_level_came_back() -> void:
	await check_each_way("watch", _kill_both, _check_lambdas_after_a_rest)


func test_methods_that_the_level_keeps_follow_the_actor() -> void:
	await check_each_renewal("watch", LOOKOUTS, _check_the_levels_orders)


func test_methods_that_another_actor_keeps_follow_the_actor() -> void:
	await check_each_renewal("watch", LOOKOUTS, _check_the_clerks_orders)


func test_methods_follow_an_actor_that_was_dead_when_its_level_came_back() -> void:
	await check_each_way("watch", _kill_both, _check_orders_after_a_rest)


func _kill_both() -> void:
	for path: String in LOOKOUTS:
		at(path).die()


func _check_lambdas_after_a_rest(way: String) -> void:
	await rest_cleanly()
	for path: String in LOOKOUTS:
		_check_the_level_hears(at(path), "%s, %s" % [path, way])
		_check_the_actor_hears(at(path), "%s, %s" % [path, way])


func _check_orders_after_a_rest(way: String) -> void:
	await rest_cleanly()
	_check_the_levels_orders(at("Flat"), way + ", the level")
	_check_the_clerks_orders(at("Solid"), way + ", the clerk")


func _check_the_level_hears(lookout: Node, what: String) -> void:
	level.heard.clear()
	lookout.shouted.emit()
	check_eq(level.heard, WORDS, what)


func _check_the_actor_hears(lookout: Node, what: String) -> void:
	level.heard.clear()
	level.dawned.emit()
	var own: Array = level.heard.filter(func(line): return line.begins_with(lookout.name))
	check_eq(own.map(func(line): return line.get_slice(" ", 1)), WORDS, what)


func _check_the_levels_orders(lookout: Node, what: String) -> void:
	_check_orders(level.orders[lookout.name], lookout, what)
	var kept: Callable = level.hurt_flat if lookout is Node2D else level.hurt_solid
	check_eq(kept, lookout.hurt, what + ": a variable of the level itself")


func _check_the_clerks_orders(lookout: Node, what: String) -> void:
	_check_orders(at("Clerk").orders[lookout.name], lookout, what)


func _check_orders(orders: RefCounted, lookout: Node, what: String) -> void:
	orders.give()
	check_eq(10 - lookout.health, 0b111111, what + ": one bit for each method")
	check_eq(lookout.get_node("Arm").health, 9, what + ": a component's method")
	check_eq(orders.alarm, lookout.shouted, what + ": a signal")
