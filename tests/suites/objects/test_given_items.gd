extends "fixtures/object_test.gd"
## An item that is built into a scene, and that its actor hands to the hero of another level.

const WAYS: Array[String] = ["keeps", "forgets", "is freed"]

var _stall: Node


func test_it_is_as_saved_in_the_next_run() -> void:
	for way in WAYS:
		await _take(way)
		hero.anything.wear = 4
		hero.anything.tags.append("cracked")
		await _next_run(save())
		check_eq([hero.anything.wear, hero.anything.tags], [4, ["cracked"]], way)
		hero.anything.wear = 5
		await _visit()
		check_eq(hero.anything.wear, 5, "after a visit, if the giver " + way)
		await _quit()


func test_it_is_saved_if_it_first_changes_in_a_later_run() -> void:
	for way in WAYS:
		await _take(way)
		await _next_run(save())
		hero.anything.wear = 4
		await _next_run(save())
		check_eq(hero.anything.wear, 4, way)
		await _quit()


func test_a_load_undoes_what_has_happened_to_it_since() -> void:
	for way in WAYS:
		await _take(way)
		var untouched := save()
		hero.anything.wear = 4
		var worn := save()
		_stall.free()
		for run in 2:
			for step: Array in [[untouched, 0], [worn, 4], [worn, 4], [untouched, 0]]:
				hero.anything.wear = 9
				load_cleanly(step[0])
				check_eq(hero.anything.wear, step[1], "%s, run %d" % [way, run])
			await _next_run(worn)
		await _quit()


func test_a_new_game_has_it_as_authored() -> void:
	await _take("is freed")
	var wand: Resource = hero.anything
	wand.wear = 4
	await _next_run(save())
	check(hero.anything == wand and wand.wear == 4, "the engine has kept the instance")
	WorldStateSubsystem.clear_session()
	await _visit()
	check_eq(_stall.get_node("Giver").built_in.wear, 0)


func test_it_is_saved_without_the_values_that_its_scene_has() -> void:
	await _take("is freed")
	var title := "particular".to_utf8_buffer().hex_encode()
	var wear := "wear".to_utf8_buffer().hex_encode()
	var untouched := body_of(save()).hex_encode()
	hero.anything.wear = 4
	var worn := body_of(save()).hex_encode()
	check_eq(worn.count(wear), untouched.count(wear) + 1)
	check_eq(worn.count(title), 1, "only the copy has it, for the case that its scene loses it")


func _visit() -> void:
	_stall = build("stall")
	tree.root.add_child(_stall)
	await frames()


func _take(way: String) -> void:
	await open()
	await _visit()
	var giver := _stall.get_node("Giver")
	hero.anything = giver.built_in
	if way == "forgets":
		giver.built_in = null
	elif way == "is freed":
		giver.free()
	await frames()


func _quit() -> void:
	if is_instance_valid(_stall):
		var container := WorldStateSubsystem.get_container_id(_stall)
		_stall.free()
		WorldStateSubsystem.forget_container(container)
	await quit_game()


## The stall is not loaded in it.
func _next_run(bytes: PackedByteArray) -> void:
	await _quit()
	await open()
	load_cleanly(bytes)
