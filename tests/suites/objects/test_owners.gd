extends "fixtures/object_test.gd"
## Only an object's owners write to it.

const NEED_DEPRECATED := ["test_one_object_is_one_across_actors"]


class Shop:
	extends Node3D
	var stock := {"rope": [3]}


func test_an_actor_that_points_at_anothers_object_never_writes_to_it() -> void:
	await open(_watch_the_hero)
	hero.held.wear = 7
	hero.bag.append(1)
	for path in ["Early", "Late"]:
		at(path).watched = null
	reset("Watch")
	check_eq([hero.held.wear, hero.bag.size()], [7, 2])
	check(at("Early").watched == hero.held and is_same(at("Late").also, hero.bag))
	reset("Hero")
	check_eq([hero.held.wear, hero.bag.size()], [0, 1], "after its owner's reset")


func test_a_later_actor_never_writes_to_what_another_made_in_play() -> void:
	await open()
	hero.held = Hero.item("axe")
	var scout := make_actor(level, "Scout", load(FOLDER + "watcher.gd").new())
	scout.watched = hero.held
	scout.set_meta("wsrf_regions", "Watch")
	state_of(scout).set_region_membership(["Watch"])
	await frames()
	hero.held.wear = 7
	reset("Watch")
	check_eq(hero.held.wear, 7)


func test_a_respawned_watcher_does_not_write_either() -> void:
	await open(_watch_the_hero)
	hero.held.wear = 7
	at("Late").free()
	reset("Watch")
	check(at("Late").watched == hero.held and is_same(at("Late").also, hero.bag))
	check_eq(hero.held.wear, 7)


func test_a_watcher_follows_the_object_when_its_owner_respawns() -> void:
	await open(_watch_the_hero)
	hero.free()
	reset("Hero")
	check(at("Early").watched == hero.held and is_same(at("Late").also, hero.bag))


func test_an_autoloads_data_is_pointed_at_again_but_never_written_to() -> void:
	ProjectSettings.set_setting("autoload/Shop", "*")
	var shop := Shop.new()
	shop.name = "Shop"
	tree.root.add_child(shop)
	await open(func(): hero.anything = shop.stock)
	shop.stock.rope[0] = 2
	hero.anything = null
	rest()
	check(is_same(hero.anything, shop.stock))
	at("Late").watched = shop.stock.rope
	var bytes := save()
	shop.stock.rope[0] = 1
	rest()
	load_cleanly(bytes)
	check(is_same(at("Late").watched, shop.stock.rope))
	check_eq(shop.stock, {"rope": [1]})
	ProjectSettings.set_setting("autoload/Shop", null)


func test_one_object_is_one_across_actors() -> void:
	await open()
	hero.stacks.append(Hero.Stack.new(3))
	hero.held.wear = 1
	for path in ["Early", "Late"]:
		at(path).watched = hero.stacks[0]
		at(path).also = hero.held
	await check_everywhere(
		func(when):
			check_eq([hero.stacks[0].count, hero.held.wear], [3, 1], when)
			for path in ["Early", "Late"]:
				check(at(path).watched == hero.stacks[0] and at(path).also == hero.held, when)
	)


func test_a_runtime_actor_shares_with_placed_ones() -> void:
	await open()
	var ally := build("hero")
	ally.name = "Ally"
	level.add_child(ally)
	await frames()
	ally.held.wear = 4
	ally.anything = hero.held
	at("Early").watched = ally.held
	await restart()
	check(at("Early").watched == at("Ally").held and at("Ally").anything == hero.held)
	check_eq(at("Ally").held.wear, 4)


func test_an_item_keeps_its_state_when_it_changes_hands() -> void:
	for is_giver_freed in [false, true]:
		await open()
		var twin := at("Twin")
		hero.bag.append(twin.bag.pop_back())
		twin.held = null
		hero.bag[1].wear = 6
		if is_giver_freed:
			twin.free()
		await check_everywhere(func(when): check_eq(hero.bag[1].wear, 6, when))
		await quit_game()


func test_a_built_in_resource_is_reset_when_all_its_actors_are() -> void:
	await open()
	hero.built_in.wear = 5
	reset("Hero")
	check_eq(hero.built_in.wear, 5)
	await check_everywhere(func(when): check_eq(at("Twin").built_in.wear, 5, when))
	rest()
	check_eq(hero.built_in.wear, 0)


func test_a_shared_object_is_stored_once_and_follows_its_level() -> void:
	var wire := func():
		at("Early").watched = {"plan": "wait"}
		at("Late").watched = at("Early").watched
	await open(wire)
	at("Late").watched.plan = "a very particular plan"
	check_eq(body_of(save()).hex_encode().count("particular".to_utf8_buffer().hex_encode()), 1)
	await check_everywhere(
		func(when):
			check_has(at("Early").watched.plan, "particular", when)
			check(is_same(at("Early").watched, at("Late").watched), when),
		wire
	)
	reset("Watch")
	check_eq(at("Late").watched, {"plan": "wait"})


func test_a_load_undoes_what_happened_to_a_shared_object_since() -> void:
	await open()
	var bytes := save()
	hero.built_in.wear = 5
	load_cleanly(bytes)
	check_eq(hero.built_in.wear, 0)


func test_an_owned_file_has_the_files_baseline_and_is_saved() -> void:
	var quest: Resource = load(FOLDER + "quest.tres")
	var tags: Array = quest.tags
	var wire := func():
		hero.quest = quest
		at("Late").watched = quest
		state_of(hero).owned_resources = [" Quest "]
	quest.wear = 3
	await open(wire)
	tags.append("done")
	reset("Watch")
	check_eq(tags, ["open", "done"], "after a reset of one that only points at it")
	reset("Hero")
	check_eq([quest.wear, tags, quest.tags], [0, ["open"], ["open"]])
	quest.wear = 8
	await check_everywhere(func(when): check_eq(quest.wear, 8, when), wire)
	await quit_game()
	check_eq(quest.wear, 0, "for a new game")


func test_a_file_that_nobody_else_holds_needs_no_entry_and_a_wrong_entry_is_a_warning() -> void:
	var quest: Resource = load(FOLDER + "quest.tres")
	expect_warning("qest")
	expect_warning("holds no resource")
	await open(
		func():
			hero.quest = quest
			state_of(hero).owned_resources = ["qest", "hits"]
	)
	quest.wear = 3
	rest()
	check_eq(quest.wear, 0)


func _watch_the_hero() -> void:
	for path in ["Early", "Late"]:
		at(path).watched = hero.held
		at(path).also = hero.bag
