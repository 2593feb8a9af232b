extends "fixtures/save_test.gd"
## What a save leaves to the scenes and scripts comes back exactly, as long as those stay the same.

const Book := preload("fixtures/book.gd")
const HerbRecipe := preload("fixtures/recipe.gd")
const Drop := preload("fixtures/drop.gd")
const DROP := preload("fixtures/drop.tscn")
const Peddler := preload("fixtures/peddler.gd")


func test_a_drop_takes_under_500_bytes_even_before_compression() -> void:
	var level := await open()
	var without := body_of(world.export_persistent_snapshot()).size()
	var gem: Node2D = load("res://suites/saves/fixtures/gem.tscn").instantiate()
	gem.position = Vector2(5, 6)
	level.add_child(gem)
	await frames()
	var size := body_of(world.export_persistent_snapshot()).size() - without
	check(size < 500, "%d bytes" % size)


func test_a_drop_is_as_its_spawner_made_it() -> void:
	var level := await open()
	var before := []
	for number in 8:
		var drop := DROP.instantiate()
		drop.name = "Drop%d" % number
		drop.amount = 5
		drop.stock.erase("rare")
		level.add_child(drop)
		drop.seals.erase("lead")
		before.append([5, drop.luck, {"common": 1}, true, false])
	await frames()
	var save := world.export_persistent_snapshot()
	await quit_game(level)
	import_ok(save)
	level = await open()
	await frames()
	var after := []
	for drop: Drop in level.find_children("Drop*", "", false, false):
		var is_shown: bool = drop.get_node("Count").visible
		after.append([drop.amount, drop.luck, drop.stock, is_shown, drop.has_meta("is_single")])
	check_eq(after, before)
	check_eq(level.get_node("Drop0").seals, {"wax": 1}, "a dictionary that has no default")


func test_a_value_that_play_has_set_back_to_the_scene_is_loaded_in_place() -> void:
	var drop := DROP.instantiate()
	drop.amount = 5
	(await open()).add_child(drop)
	await frames()
	drop.amount = 1
	var save := world.export_persistent_snapshot()
	drop.amount = 3
	import_ok(save)
	check_eq(drop.amount, 1)


func test_reading_the_scene_leaves_no_trace() -> void:
	(await open()).add_child(DROP.instantiate())
	await frames()
	import_ok(world.export_persistent_snapshot())
	seed(7)
	var expected := [randi(), Drop.made, Node.get_orphan_node_ids()]
	seed(7)
	import_ok(world.export_persistent_snapshot())
	check_eq([randi(), Drop.made, Node.get_orphan_node_ids()], expected)


func test_an_init_that_a_save_runs_leaves_no_trace_in_an_autoload() -> void:
	ProjectSettings.set_setting("autoload/Book", "*")
	var book := Book.new()
	book.name = "Book"
	tree.root.add_child(book)
	var level := await _open_market()
	level.get_node("Peddler").wares.recipe = HerbRecipe.new()
	var heard := []
	book.written.connect(func(): heard.append(true))
	var listeners: int = book.written.get_connections().size()
	expect_warning("connected the signal written of")
	check(not world.export_persistent_snapshot().is_empty())
	check_eq([book.count, book.pages.size(), heard], [1, 1, []])
	check_eq(book.written.get_connections().size(), listeners)
	check(not book.is_blocking_signals())
	book.free()
	ProjectSettings.set_setting("autoload/Book", null)


func test_keys_that_a_set_up_rolls_are_not_taken_for_an_update() -> void:
	var level := await _open_market()
	var wares: Dictionary = level.get_node("Peddler").wares
	wares[wares.keys()[0]] = 0
	var save := world.export_persistent_snapshot()
	await quit_game(level)
	import_ok(save)
	check_eq((await _open_market()).get_node("Peddler").wares, wares)


func test_an_actor_that_a_load_takes_out_of_the_tree_goes_with_its_level() -> void:
	var level := await open()
	var gate := level.get_node("Gate")
	level.remove_child(gate)
	var save := world.export_persistent_snapshot()
	level.add_child(gate)
	await frames()
	import_ok(save)
	check(not gate.is_inside_tree())
	await close(level)
	await frames(2)
	check(not is_instance_valid(gate))


func _open_market() -> Node:
	var level := make_level("market")
	make_actor(level, "Peddler", Peddler.new(), "persistent")
	return await enter(level)
