extends "fixtures/whole_test.gd"
## The scenes that play spawns, in a game that is loaded whole.

const ROCKET := preload("fixtures/rocket.tscn")
const STRANGER := "res://suites/objects/elsewhere/stranger.gd"


func test_a_node_that_one_has_lost_since_the_save_comes_back() -> void:
	for is_under_root in [false, true]:
		await start("bridge")
		var parent: Node = tree.root if is_under_root else level
		await _launch(parent, 7.0)
		await save_game()
		for lap in 2:
			parent.get_node("Rocket/Head").queue_free()
			parent.get_node("Rocket/Load").count = 0
			await frames(2)
			await load_game()
			check_eq(_rockets(parent), [[7, 7, 7]], "under the root: %s" % is_under_root)
		await _clear(parent)


func test_those_under_the_root_of_the_tree_come_back_where_they_were() -> void:
	await start("bridge")
	for x in [1.0, 2.0, 3.0, 4.0]:
		await _launch(tree.root, x)
	tree.root.get_node("Rocket").queue_free()
	await _launch(tree.root, 5.0)
	await _launch(tree.root, 6.0)
	var saved := _rockets(tree.root)
	await save_game()
	for loading: Callable in [load_game, continue_game, continue_game]:
		await _launch(tree.root, 9.0)
		await loading.call()
		check_eq(_rockets(tree.root), saved, loading.get_method())
		await save_game()
		await new_game()
		check_eq(_rockets(tree.root), [], "a new game")
	await _clear(tree.root)


func test_an_object_of_a_script_in_any_folder_is_made_again() -> void:
	await check_each_way("bridge", _spawn_a_stranger, _check_stranger, ["second process"])


func _spawn_a_stranger() -> void:
	var bullet: Node = load(path_of("bullet")).instantiate()
	level.add_child(bullet)
	await frames()
	bullet.heard = [load(STRANGER).new()]


func _check_stranger(way: String) -> void:
	var scripts: Array = at("Bullet").heard.map(func(it): return it.get_script().resource_path)
	check_eq(scripts, [STRANGER], way)


func _launch(parent: Node, x: float) -> void:
	var rocket := ROCKET.instantiate()
	parent.add_child(rocket)
	rocket.transform = Transform2D(0.0, Vector2(x, 0.0))
	await frames(2)
	rocket.get_node("Head").count = int(x)
	rocket.get_node("Load").count = int(x)


func _find_rockets(parent: Node) -> Array:
	return parent.get_children().filter(func(it): return it.scene_file_path == ROCKET.resource_path)


## Each one's place, and the counts of its two parts.
func _rockets(parent: Node) -> Array:
	var found := []
	for rocket: Node2D in _find_rockets(parent):
		var parts := ["Head", "Load"].filter(rocket.has_node).map(rocket.get_node)
		found.append([int(rocket.position.x)] + parts.map(func(part): return part.count))
	found.sort()
	return found


func _clear(parent: Node) -> void:
	for rocket: Node in _find_rockets(parent):
		rocket.queue_free()
	await start_over()
