extends "fixtures/object_test.gd"
## Objects, arrays and dictionaries come back as the same instances, with their sharing.

const NEED_DEPRECATED := ["test_a_class_whose_init_needs_arguments_is_made_again"]


class Latch:
	extends Node
	var reads := 0
	var is_new := true:
		get:
			reads += 1
			return is_new


func test_a_reset_restores_objects_and_containers_in_place() -> void:
	await open()
	var before := [hero.stats, hero.bag, hero.held, hero.held.tags]
	hero.stats.health = 1
	hero.held.tags.append("bent")
	hero.bag.clear()
	hero.bag = [Hero.item("axe")]
	hero.held = null
	rest()
	var after := [hero.stats, hero.bag, hero.held, hero.held.tags]
	for index in before.size():
		check(is_same(before[index], after[index]), "instance %d" % index)
	check_eq([hero.stats.health, titles(hero.bag), hero.held.tags], [30, ["sword"], []])


func test_a_load_restores_in_place_also_what_play_has_made() -> void:
	await open()
	var bag: Array = hero.bag
	var axe := Hero.item("axe")
	bag.append(axe)
	var bytes := save()
	axe.wear = 9
	bag.clear()
	load_cleanly(bytes)
	check(is_same(hero.bag, bag) and bag[1] == axe)
	check_eq(axe.wear, 0)


func test_an_item_held_twice_is_one_item() -> void:
	await open()
	hero.bag.append(Hero.item("axe"))
	hero.held = hero.bag[1]
	hero.bag[0].wear = 2
	await check_everywhere(
		func(when):
			check_eq([titles(hero.bag), hero.bag[0].wear], [["sword", "axe"], 2], when)
			check(hero.held == hero.bag[1], when)
	)


func test_new_nodes_keep_their_own_objects_and_what_ready_connected_to_them() -> void:
	var wire := func(): hero.stats.changed.connect(hero.count_hit)
	await open(wire)
	hero.stats.health = 4
	await check_everywhere(
		func(when):
			check_eq(hero.stats.health, 4, when)
			check(hero.stats.changed.is_connected(hero.count_hit), when),
		wire
	)


func test_a_class_whose_init_needs_arguments_is_made_again() -> void:
	await open()
	hero.stacks.append(Hero.Stack.new(7))
	await check_everywhere(func(when): check_eq(hero.stacks[0].count, 7, when))


func test_dice_roll_the_same_after_a_reset_and_go_on_after_a_load() -> void:
	await open()
	var first: int = hero.dice.randi()
	rest()
	check_eq(hero.dice.randi(), first)
	var state: int = hero.dice.state
	await check_everywhere(func(when): check_eq(hero.dice.state, state, when))


func test_a_chain_far_longer_than_the_nesting_limit_comes_back() -> void:
	await open()
	for link in 300:
		hero.anything = [hero.anything, link]
	var text := var_to_bytes(hero.anything)
	await check_everywhere(func(when): check(var_to_bytes(hero.anything) == text, when))


func test_what_cannot_be_captured_costs_only_itself() -> void:
	var wire := func(): hero.anything = {"gold": 1, "on_use": func(): return 5, "rid": RID()}
	await open(wire)
	hero.anything.gold = 2
	rest()
	check_eq([hero.anything.gold, hero.anything.on_use.call()], [1, 5])
	hero.anything.gold = 3
	expect_warning("lambda")
	await restart(wire)
	check_eq([hero.anything.gold, hero.anything.on_use.call()], [3, 5])


func test_an_object_of_a_class_that_no_script_names_is_a_warning() -> void:
	await open()
	hero.anything = [1, load("res://suites/objects/elsewhere/stranger.gd").new(), 2]
	expect_warning("class_name")
	var bytes := save()
	await quit_game()
	await open()
	check_has(WorldStateSubsystem.import_persistent_snapshot(bytes).warnings, "anything")
	check_eq(hero.anything, [1, 2])


func test_a_change_inside_an_object_counts_for_recreate_and_an_equal_array_does_not() -> void:
	await open()
	for actor in [hero, at("Twin")]:
		var policy := WsrfResetPolicy.new()
		policy.recreate = WsrfResetPolicy.RECREATE_IF_CHANGED
		state_of(actor).reset_policy = policy
	hero.stats.health = 1
	at("Twin").bag = at("Twin").bag.duplicate()
	check_eq(rest().respawned, 1)
	check_eq([hero.stats.health, rest().respawned], [30, 0])


func test_a_replaced_baseline_has_its_objects() -> void:
	await open()
	hero.bag.append(Hero.item("axe"))
	hero.held = hero.bag[1]
	hero.stats.health = 20
	state_of(hero).capture_baseline()
	for _round in 2:
		hero.held.wear = 5
		hero.bag.pop_front()
		hero.stats.health = 1
		await restart()
		rest()
		check_eq([titles(hero.bag), hero.held.wear, hero.stats.health], [["sword", "axe"], 0, 20])
		check(hero.held == hero.bag[1])


func test_a_getter_without_a_setter_never_runs() -> void:
	level = make_level()
	var latch: Latch = make_actor(level, "Latch", Latch.new())
	await enter(level)
	latch.is_new = false
	var bytes := save()
	check_eq(latch.reads, 0)
	rest()
	check_eq([latch.reads, latch.is_new], [0, true])
	load_cleanly(bytes)
	check_eq([latch.reads, latch.is_new], [0, false])


func test_the_same_state_gives_the_same_bytes() -> void:
	await open()
	hero.bag.append(Hero.item("axe"))
	at("Late").watched = hero.bag[1]
	var bytes := save()
	check(save() == bytes, "saved again")
	# A new hero has a generator with another seed, so from now on the saved one counts as a change.
	await restart()
	bytes = save()
	await restart()
	check(save() == bytes, "in a new game")
