extends "fixtures/actor_test.gd"
## Data that has no end, or nearly none, is restored, or costs only the metadata that holds it.

const Goblin := preload("fixtures/goblin.gd")
const Stats := preload("fixtures/stats.gd")


func test_an_array_that_holds_itself_is_restored() -> void:
	var loop := []
	loop.append(loop)
	await _check_is_held_again(loop, func(): loop.clear())
	check(loop.size() == 1 and is_same(loop[0], loop))
	loop.clear()


func test_a_dictionary_that_holds_itself_many_times_does_not_hang() -> void:
	var loop := {}
	for key in 8:
		loop[key] = [loop]
	await _check_is_held_again(loop, func(): loop.clear())
	check_eq(loop.keys(), range(8))
	check(loop.keys().all(func(key): return is_same(loop[key][0], loop)))
	loop.clear()


func test_data_nested_far_deeper_than_metadata_may_be_is_restored() -> void:
	var data := _nested(500)
	var innermost := data
	while not innermost.is_empty():
		innermost = innermost[0]
	await _check_is_held_again(data, func(): innermost.append(1))
	var depth := 0
	var inner: Variant = data
	while inner is Array and not inner.is_empty():
		inner = inner[0]
		depth += 1
	check_eq([depth, inner], [500, []])


func test_deep_data_is_restored() -> void:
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


func test_own_resources_that_hold_each_other_are_restored() -> void:
	var first := Stats.new()
	var second := Stats.new()
	first.armour = second
	second.armour = first
	await _check_is_held_again(first, func(): second.armour = null)
	check(first.armour == second and second.armour == first)
	first.armour = null


func _nested(depth: int) -> Array:
	var data := []
	for _level in depth:
		data = [data]
	return data


func _check_is_held_again(data: Variant, spoil: Callable) -> void:
	var goblin := place(Goblin.new())
	goblin.anything = data
	await begin()
	spoil.call()
	goblin.anything = null
	rest_cleanly()
	check(is_same(goblin.anything, data), "the variable has the same instance")


func _check_health_is_restored(goblin: Goblin) -> void:
	await begin()
	goblin.health = 1
	goblin.position = Vector3.ONE
	rest()
	check_eq([goblin.health, goblin.position], [10, Vector3.ZERO])
