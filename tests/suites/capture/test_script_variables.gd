extends "fixtures/actor_test.gd"

const Goblin := preload("fixtures/goblin.gd")
const Journal := preload("fixtures/journal.gd")
const NOT_PLAIN := [TYPE_NIL, TYPE_RID, TYPE_OBJECT, TYPE_CALLABLE, TYPE_SIGNAL]


func test_exported_plain_private_and_inherited_variables_are_restored() -> void:
	var root := Goblin.new()
	var rider := add(root, "Rider", Goblin.new())
	place(root)
	await begin()
	for goblin in [root, rider]:
		goblin.take(4)
		goblin.speed = 9.0
		goblin.mood = Goblin.Mood.ANGRY
		goblin.species = "bat"
		goblin.age = 80
	rest_cleanly()
	for goblin in [root, rider]:
		check_eq([goblin.health, goblin.speed, goblin.mood], [10, 2.0, Goblin.Mood.CALM])
		check_eq([goblin.species, goblin.age, goblin.get("_grudge")], ["rat", 3, 0])


func test_every_plain_type_keeps_its_type() -> void:
	var goblins := {}
	for type in TYPE_MAX:
		if type not in NOT_PLAIN:
			goblins[type] = place(Goblin.new(), "Goblin%d" % type)
			goblins[type].anything = type_convert(null, type)
	await begin()
	for goblin in goblins.values():
		goblin.anything = null
	rest_cleanly()
	for type: int in goblins:
		check_eq(typeof(goblins[type].anything), type, type_string(type))
		check_eq(goblins[type].anything, type_convert(null, type), type_string(type))


func test_an_equal_value_of_another_type_is_a_change() -> void:
	var goblin := place(Goblin.new())
	await begin()
	for pair in [[1, 1.0], ["a", &"a"], [[1], [1.0]], [null, false], [{"k": "a"}, {"k": &"a"}]]:
		goblin.anything = pair[0]
		state_of(goblin).capture_baseline()
		goblin.anything = pair[1]
		rest_cleanly()
		check_eq(var_to_str(goblin.anything), var_to_str(pair[0]))


func test_collections_changed_in_place_are_restored_every_time() -> void:
	var goblin := place(Goblin.new())
	goblin.anything = [PackedInt32Array([1])]
	await begin()
	for _round in 3:
		goblin.bag.coins.append(3)
		goblin.bag.key = true
		goblin.route.clear()
		goblin.prices.axe = 99
		goblin.anything[0].append(2)
		rest_cleanly()
		check_eq(goblin.bag, {"coins": [1, 2]})
		check_eq(goblin.route, [Vector3.ONE])
		check_eq(goblin.prices.axe, 5)
		check_eq(goblin.anything, [[1]])


func test_a_packed_array_changed_in_place_is_restored_every_time() -> void:
	var goblin := place(Goblin.new())
	goblin.anything = PackedVector2Array([Vector2.ONE])
	await begin()
	for _round in 3:
		goblin.anything.append(Vector2.UP)
		rest_cleanly()
		check_eq(goblin.anything, [Vector2.ONE])


func test_typed_collections_stay_typed_inside_untyped_ones() -> void:
	var goblin := place(Goblin.new())
	goblin.anything = [goblin.route.duplicate(), goblin.prices.duplicate()]
	await begin()
	goblin.anything = null
	rest_cleanly()
	check(goblin.anything[0].is_same_typed(goblin.route), "the array")
	check(goblin.anything[1].is_same_typed(goblin.prices), "the dictionary")


func test_a_dictionary_regains_its_order() -> void:
	var goblin := place(Goblin.new())
	goblin.bag = {"sword": 1, "rope": 2}
	await begin()
	goblin.bag.erase("sword")
	goblin.bag["sword"] = 1
	rest_cleanly()
	check_eq(goblin.bag.keys(), ["sword", "rope"])


func test_only_values_that_differ_are_written() -> void:
	var goblin := place(Goblin.new())
	await begin()
	var bag: Dictionary = goblin.bag
	goblin.health = 1
	Journal.take("armour set")
	rest_cleanly()
	check_eq(Journal.take("armour set"), [])
	check(is_same(goblin.bag, bag), "an unchanged dictionary is still the same one")
	goblin.armour = 5
	rest_cleanly()
	check_eq(Journal.take("armour set"), [5, 1])


func test_not_a_number_is_no_change() -> void:
	var goblin := place(Goblin.new(), "Goblin", "enemy")
	goblin.speed = NAN
	goblin.anything = [Vector2(NAN, INF)]
	await begin()
	check_eq(rest_cleanly().respawned, 0)


func test_callables_signals_and_dice_are_restored_and_an_rid_is_left_alone() -> void:
	var goblin := place(Goblin.new())
	await begin()
	for pair in [
		[goblin.take, goblin.shout],
		[goblin.hurt, goblin.ready],
		[RandomNumberGenerator.new(), RandomNumberGenerator.new()],
		[tree.root.get_viewport_rid(), RID()],
	]:
		goblin.anything = pair[0]
		state_of(goblin).capture_baseline()
		goblin.anything = pair[1]
		goblin.health = 1
		rest_cleanly()
		check_eq([goblin.anything, goblin.health], [pair[1] if pair[0] is RID else pair[0], 10])


func test_node_references_return_alone_and_in_collections() -> void:
	var post := add(level, "Post")
	var goblin := place(Goblin.new(), "Goblin")
	var idler := place(Goblin.new(), "Idler")
	goblin.target = post
	goblin.friends.assign([idler, post])
	goblin.bag = {"home": post, idler: "rival"}
	await begin()
	goblin.target = null
	goblin.friends.clear()
	goblin.bag.clear()
	idler.target = goblin
	rest_cleanly()
	check_eq([goblin.target, idler.target], [post, null])
	check_eq(goblin.friends, [idler, post])
	check_eq(goblin.bag, {"home": post, idler: "rival"})


func test_a_node_reference_follows_its_target_through_a_respawn() -> void:
	var goblin := place(Goblin.new(), "Goblin")
	goblin.target = place(holding("Head"), "Prey")
	goblin.friends.assign([at("Prey/Head")])
	goblin.bag = {"seen": [at("Prey")]}
	await begin()
	for _round in 2:
		await destroy(["Prey"])
		rest_cleanly()
		check(at("Prey") != null, "the prey is back")
		check_eq(goblin.target, at("Prey"))
		check_eq(goblin.friends, [at("Prey/Head")])
		check_eq(goblin.bag, {"seen": [at("Prey")]})


func test_two_respawned_actors_find_each_other() -> void:
	var first := place(Goblin.new(), "First")
	first.target = place(Goblin.new(), "Second")
	first.target.target = first
	await begin()
	await destroy(["First", "Second"])
	check_eq(rest_cleanly().respawned, 2)
	check_eq([at("First").target, at("Second").target], [at("Second"), at("First")])


func test_a_reference_whose_target_is_gone_is_left_as_it_is() -> void:
	var goblin := place(Goblin.new())
	goblin.target = add(level, "Post")
	await begin()
	goblin.target = level
	await destroy(["Post"])
	check(rest().was_successful())
	check_eq(goblin.target, level)


func test_a_variable_that_holds_a_freed_node_is_restored() -> void:
	var goblin := place(Goblin.new())
	await begin()
	goblin.anything = add(level, "Prey")
	goblin.friends.append(goblin.anything)
	await destroy(["Prey"])
	rest_cleanly()
	check_eq([typeof(goblin.anything), goblin.friends.size()], [TYPE_NIL, 0])


func test_a_baseline_may_hold_a_freed_node() -> void:
	var goblin := place(Goblin.new())
	goblin.anything = Node.new()
	goblin.anything.free()
	await begin()
	goblin.health = 1
	check(rest().was_successful())
	check_eq(goblin.health, 10)


func test_a_node_reference_is_saved() -> void:
	var goblin := place(Goblin.new())
	await begin()
	goblin.target = add(level, "Post")
	goblin.health = 4
	check(rest_and_load_back().was_successful())
	check_eq([goblin.health, goblin.target], [4, at("Post")])
