extends "fixtures/actor_test.gd"
## Data that has no end, or nearly none, costs only the variable that holds it.

const Goblin := preload("fixtures/goblin.gd")
const Stats := preload("fixtures/stats.gd")


func test_an_array_that_holds_itself_is_an_error_that_names_the_variable() -> void:
	var loop := []
	loop.append(loop)
	await _check_refused(loop)
	loop.clear()


func test_a_dictionary_that_holds_itself_many_times_does_not_hang() -> void:
	var loop := {}
	for key in 8:
		loop[key] = [loop]
	await _check_refused(loop)
	loop.clear()


func test_data_nested_too_deeply_is_an_error_that_names_the_variable() -> void:
	await _check_refused(_nested(500))


func test_deep_data_within_the_limit_is_restored() -> void:
	var goblin := place(Goblin.new())
	goblin.anything = _nested(50)
	await begin()
	goblin.anything = null
	rest_cleanly()
	check_eq(goblin.anything, _nested(50))


func test_an_array_held_twice_is_no_cycle() -> void:
	var goblin := place(Goblin.new())
	var twice := [1]
	goblin.anything = [twice, twice]
	await begin()
	twice.append(2)
	rest_cleanly()
	check_eq(goblin.anything, [[1], [1]])


func test_a_cycle_made_after_the_baseline_is_replaced() -> void:
	var goblin := place(Goblin.new())
	await begin()
	var bag: Dictionary = goblin.bag
	bag.coins = bag
	rest_cleanly()
	check_eq(goblin.bag, {"coins": [1, 2]})
	bag.clear()


func test_cyclic_metadata_is_an_error_that_names_it() -> void:
	expect_error("family_tree")
	var loop := []
	var goblin := place(Goblin.new())
	goblin.set_meta("family_tree", loop)
	loop.append(loop)
	await _check_health_is_restored(goblin)
	loop.clear()


func test_own_resources_that_hold_each_other_are_an_error_that_names_the_variable() -> void:
	var first := Stats.new()
	first.armour = Stats.new()
	first.armour.armour = first
	await _check_refused(first)
	first.armour = null


func _nested(depth: int) -> Array:
	var data := []
	for _level in depth:
		data = [data]
	return data


func _check_refused(data: Variant) -> void:
	expect_error("anything")
	var goblin := place(Goblin.new())
	goblin.anything = data
	await _check_health_is_restored(goblin)


func _check_health_is_restored(goblin: Goblin) -> void:
	await begin()
	goblin.health = 1
	goblin.position = Vector3.ONE
	rest()
	check_eq([goblin.health, goblin.position], [10, Vector3.ZERO])
