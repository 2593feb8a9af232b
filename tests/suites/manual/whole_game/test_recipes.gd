extends "../fixtures/example_test.gd"
## The recipes that ask for `wsrf/tracking/everything`, played through.

const Checkpoint := preload("res://examples/recipes/checkpoint.gd")
const Forest := preload("res://examples/recipes/forest.gd")
const Rewind := preload("res://examples/recipes/rewind.gd")
const Undo := preload("res://examples/recipes/undo.gd")
const SAVE := "user://forest.save"
const SETTINGS := {"autoload/Forest": "*res://examples/recipes/forest.gd"}


func test_each_death_goes_back_to_the_flag() -> void:
	var course: Checkpoint = await _play("course")
	await kill(course.get_node("Near"))
	course.get_node("Score").text = "1"
	course.get_node("Player").position.x = 200
	await physics_frames(3)
	for death in 2:
		course.get_node("Player").position.x = 500
		course.get_node("Score").text = "2"
		await kill(course.get_node("Far"))
		await physics_frames(3)
		course.die()
		await physics_frames(3)
		check_eq(
			[course.get_node("Player").position.x, course.get_node("Score").text], [200.0, "1"]
		)
		check_eq([course.has_node("Near"), course.has_node("Far")], [false, true])


func test_a_death_before_any_flag_starts_the_level_again() -> void:
	var course: Checkpoint = await _play("course")
	await kill(course.get_node("Near"))
	course.die()
	await tree.scene_changed
	check(tree.current_scene.has_node("Near"))


func test_moves_are_undone_and_redone() -> void:
	var puzzle: Undo = await _play("puzzle")
	puzzle.push(puzzle.get_node("Crate"), Vector2(16, 0))
	puzzle.push(puzzle.get_node("Crate"), Vector2(16, 0))
	var seen := []
	for action: String in ["ui_undo", "ui_undo", "ui_undo", "ui_redo", "ui_redo"]:
		var key: InputEventKey = InputMap.action_get_events(action)[0].duplicate()
		key.pressed = true
		tree.root.push_input(key)
		await frames()
		seen.append([puzzle.moves, puzzle.get_node("Crate").position.x])
	check_eq(seen, [[1, 16.0], [0, 0.0], [0, 0.0], [1, 16.0], [2, 32.0]])


func test_time_runs_back_while_the_key_is_held() -> void:
	InputMap.add_action(&"rewind")
	var track: Rewind = await _play("track")
	await physics_frames(30)
	await kill(track.get_node("Coin"))
	await physics_frames(10)
	var farthest: float = track.get_node("Walker").position.x
	Input.action_press(&"rewind")
	await physics_frames(25)
	check_near(track.get_node("Walker").position.x, farthest - 25, 2.0)
	check(track.has_node("Coin"))
	Input.action_release(&"rewind")
	await physics_frames(10)
	check_near(track.get_node("Walker").position.x, farthest - 15, 2.0)
	await leave(track)
	InputMap.erase_action(&"rewind")


func test_a_tree_regrows_after_three_days_wherever_the_player_is() -> void:
	var forest := Forest.new()
	forest.name = "Forest"
	await enter(forest)
	var wood := await _play("wood")
	forest.fell(wood.get_node("Oak"))
	forest.sleep()
	forest.fell(wood.get_node("Elm"))
	await frames(2)
	rest()
	forest.sleep()
	check_eq([wood.has_node("Oak"), wood.has_node("Elm")], [false, false])
	check_eq(WorldStateSubsystem.save_to_file(SAVE), OK)
	forest.sleep()
	check_eq([wood.has_node("Oak"), wood.has_node("Elm")], [true, false])

	await WorldStateSubsystem.continue_game(SAVE).wait()
	check(not tree.current_scene.has_node("Oak"), "after a load")
	await _play("puzzle")
	forest.sleep()
	wood = await _play("wood")
	check_eq([wood.has_node("Oak"), wood.has_node("Elm")], [true, false], "after a night elsewhere")
	# Otherwise the new game that follows each test would try to respawn it.
	forest.tree_exiting.connect(WorldStateSubsystem.unregister_actor.bind(id_of(forest)))


func _play(scene: String) -> Node:
	tree.change_scene_to_file("res://suites/manual/whole_game/fixtures/%s.tscn" % scene)
	await tree.scene_changed
	await frames()
	return tree.current_scene
