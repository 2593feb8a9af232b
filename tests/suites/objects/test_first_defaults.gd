extends "fixtures/object_test.gd"
## What was wrong under defaults 1 is right there too, and nothing more is captured.


func test_an_item_held_twice_is_one_item() -> void:
	await open()
	hero.bag.append(Hero.item("axe"))
	hero.held = hero.bag[1]
	await check_everywhere(
		func(when):
			check_eq(titles(hero.bag), ["sword", "axe"], when)
			check(hero.held == hero.bag[1], when)
	)


func test_an_actor_that_points_at_anothers_resource_never_writes_to_it() -> void:
	await open(func(): at("Early").watched = hero.held)
	hero.held.wear = 7
	reset("Watch")
	check_eq(hero.held.wear, 7)
	reset("Hero")
	check_eq(hero.held.wear, 0)


func test_owned_resources_apply() -> void:
	var quest: Resource = load(FOLDER + "quest.tres")
	await open(
		func():
			hero.quest = quest
			state_of(hero).owned_resources = ["quest"]
	)
	quest.tags.append("done")
	var bytes := save()
	rest()
	check_eq(quest.tags, ["open"])
	load_cleanly(bytes)
	check_eq(quest.tags, ["open", "done"])
	rest()


func test_script_objects_built_in_resources_and_new_connections_are_left_alone() -> void:
	await open()
	hero.stats.health = 1
	hero.built_in.wear = 2
	hero.struck.connect(hero.count_hit)
	rest()
	check_eq([hero.stats.health, hero.built_in.wear, hero.struck.has_connections()], [1, 2, true])
	hero.built_in.wear = 0
