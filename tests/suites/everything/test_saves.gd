extends "fixtures/whole_test.gd"
## With `wsrf/tracking/everything`, a save holds the scene and the autoloads without any state node.


func test_a_load_gives_the_whole_game() -> void:
	await check_each_way("arena", _play, _check_played, LOADS)


func test_a_load_takes_back_what_came_after_the_save() -> void:
	await start("arena")
	shoot(level, 1)
	await frames()
	await save_game()
	await _play()
	for bullet in level.get_children().filter(func(it): return it.name == "Bullet"):
		bullet.free()
	await load_game()
	check_eq([level.count, score.count, at("Hud/Score").text, bullets()], [0, 0, "0", [1]])
	check_eq(
		values(["Coins/Plain", "Coins/Instance", "Door", "Sign"], "visible"),
		[true, true, true, null]
	)
	await start_over()


func test_what_is_ignored_is_left_as_it_is() -> void:
	await start("arena")
	await save_game()
	for node: Node in [options, at("Debug"), at("Debug/Probe")]:
		node.count = 7
	var console: Node = load(path_of("console")).instantiate()
	level.add_child(console)
	var late := shoot(level, 3)
	late.add_to_group(&"wsrf_ignore")
	await frames()
	await load_game()
	check_eq([options.count, at("Debug").count, at("Debug/Probe").count], [7, 7, 7])
	check_eq([is_instance_valid(console), bullets()], [true, [3]])
	await start_over()


func test_a_save_cannot_name_what_is_ignored() -> void:
	await start("arena")
	level.other = options
	await save_game()
	level.other = null
	await world.load_from_file(SAVE).wait()
	check_eq(level.other, null)
	await start_over()


func test_a_save_from_a_pause_menu_loads_with_it_shut_and_keeps_its_count() -> void:
	await check_each_way("arena", _open_menu, _check_menu_shut, LOADS)


func test_a_ray_sees_the_floor_in_the_first_step_after_a_load() -> void:
	await check_each_way("arena", _walk_left, _check_walks_left, QUICK_LOADS)


func test_a_character_knows_whether_it_is_on_the_floor_in_the_first_step_after_a_load() -> void:
	for height in [0, 50]:
		await start("cliff")
		at("Faller").position.y = -height
		await physics_frames(10)
		await save_game()
		at("Faller").position.y = height - 50
		await physics_frames(10)
		check_eq(at("Faller").is_on_floor(), height != 0)
		for load_it: Callable in [load_game, continue_game]:
			await load_it.call()
			await physics_frames(2)
			check_eq((height != 0) in at("Faller").felt.slice(6), false, "at %d" % height)
		await start_over()


func test_the_parts_of_a_spawn_have_their_state_when_the_load_completes() -> void:
	await start("arena")
	level.add_child(build("cart"))
	await frames()
	at("Cart/Load").count = 4
	await save_game()
	for load_it: Callable in [world.load_from_file, world.continue_game]:
		await kill(["Cart"])
		await load_it.call(SAVE).wait()
		level = tree.current_scene
		check_eq(values(["Cart/Load"], "count"), [4], load_it.get_method())
	await start_over()


func test_a_save_that_has_waited_holds_a_whole_frame() -> void:
	await start("road")
	at("Pilgrim").leads.clear()
	at("Pilgrim").bow()
	await save_game()
	await continue_game()
	check_eq(at("Pilgrim").leads.size(), 1)
	await start_over()


func test_the_focus_and_the_trees_metadata_come_back() -> void:
	await check_each_way("arena", _ask, _check_asking, QUICK_LOADS)


func test_a_file_that_play_has_loaded_keeps_its_unexported_variables() -> void:
	await check_each_way("arena", _read_book, _check_book, ["second process"])


func _ask() -> void:
	var choice := Button.new()
	choice.name = "Choice"
	at("Hud").add_child(choice)
	choice.grab_focus()
	tree.set_meta(&"asking", choice)


func _check_asking(way: String) -> void:
	check_eq(
		[at("Hud/Choice").has_focus(), tree.get_meta(&"asking")], [true, at("Hud/Choice")], way
	)
	tree.remove_meta(&"asking")


func _read_book() -> void:
	level.book = load("res://suites/everything/fixtures/book.tres")
	level.book.page = 3


func _check_book(way: String) -> void:
	check_eq(level.book.page, 3, way)


func _play() -> void:
	level.count = 15
	score.count = 3
	at("Hud/Score").text = "15"
	at("Enemy/Weapon").count = 2
	level.other = shoot(level, 40)
	shoot(level, 50)
	var post := Label.new()
	post.name = "Sign"
	post.text = "Wanted"
	level.add_child(post)
	await kill(["Coins/Plain", "Coins/Instance", "Door"])


func _check_played(way: String) -> void:
	check_eq([level.count, score.count, at("Enemy/Weapon").count], [15, 3, 2], way)
	check_eq(values(["Hud/Score", "Sign"], "text"), ["15", "Wanted"], way)
	check_eq(values(["Coins/Plain", "Coins/Instance", "Door"], "name"), [null, null, null], way)
	check_eq([bullets(), level.other.position.x], [[40, 50], 40.0], way)


func _open_menu() -> void:
	await seconds(0.5)
	at("Hud/Menu").open()
	at("Hud/Menu").coins = 9


func _check_menu_shut(way: String) -> void:
	var menu := at("Hud/Menu")
	check_eq([menu.is_open, menu.visible, tree.paused, menu.coins], [false, false, false, 9], way)


func _walk_left() -> void:
	await physics_frames(3)
	at("Walker").direction = -2


func _check_walks_left(way: String) -> void:
	await physics_frames(3)
	check_eq(at("Walker").direction, -2, way)
