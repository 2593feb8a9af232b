extends "fixtures/barracks_test.gd"
## What a respawned actor's own set-up finds, and what it leaves.

const SlowStarter := preload("fixtures/slow_starter.gd")
const Numbered := preload("fixtures/numbered.gd")
const Remembering := preload("fixtures/remembering.gd")


func test_deferred_set_up_runs_as_in_a_fresh_load_and_counts_once() -> void:
	await _begin_with_starter()
	await respawn(["Actor"])
	await frames()
	check_eq(Journal.take("started").size(), 2)
	var actor := at("Actor")
	check_eq([actor.charges, actor.position.y, at("Actor/Hat").position.y], [3, 1.0, 2.0])


func test_deferred_set_up_finds_what_the_level_gave_the_actor() -> void:
	level.ready.connect(func(): at("Actor").orders = "patrol")
	await _begin_with_starter()
	await respawn(["Actor"])
	await frames()
	check_eq(Journal.take("started"), ["patrol", "patrol"])


func test_what_play_changes_before_the_deferred_set_up_stays() -> void:
	await _begin_with_starter()
	await respawn(["Actor"])
	at("Actor").charges = 1
	at("Actor").position.y = 7.0
	await frames()
	check_eq([at("Actor").charges, at("Actor").position.y], [1, 7.0])


func test_an_actor_that_frees_itself_in_ready_is_a_warning() -> void:
	place(Remembering.new())
	await begin()
	await destroy(["Actor"])
	level.set_meta("is_killed", true)
	check_has(rest().warnings, '"Actor": it freed itself as it respawned')


func test_an_actor_that_frees_itself_in_its_deferred_set_up_is_a_warning() -> void:
	await _begin_with_starter()
	Engine.set_meta("test_gives_up", true)
	expect_warning('"Actor": it freed itself as it respawned')
	await respawn(["Actor"])
	await frames()
	Engine.remove_meta("test_gives_up")


func test_a_name_made_from_the_instance_id_is_the_new_nodes() -> void:
	place(Numbered.new())
	await begin()
	await respawn(["Actor"])
	var id := at("Actor").get_instance_id()
	check_eq([at("Actor").number, at("Actor").label], [id, "monitor-%d" % id])
	check_eq(rest().restored, 1)
	check_eq(at("Actor").number, id, "after another reset")


func _begin_with_starter() -> void:
	var starter := SlowStarter.new()
	add(starter, "Hat")
	place(starter)
	await begin()
