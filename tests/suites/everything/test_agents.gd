extends "fixtures/whole_test.gd"
## Navigation agents in a game that is loaded whole.

const OPTIONAL_MODULES := true


func test_an_agent_has_its_path_in_the_first_step_of_a_continued_game() -> void:
	await start("road")
	await _until_map_has_ground(true)
	at("Pilgrim").had_path.clear()
	await save_game()
	await visit("elsewhere")
	await _until_map_has_ground(false)
	await continue_game()
	check_eq(at("Pilgrim").had_path.slice(0, 1), [true])
	await start_over()


func test_an_agent_does_not_brake_for_the_one_that_it_follows_after_a_load() -> void:
	await start("column")
	await physics_frames(30)
	at("Second").speeds.clear()
	await save_game()
	await physics_frames(2)
	check_eq(at("Second").speeds.slice(0, 1), [60])
	await continue_game()
	check_eq(at("Second").speeds.slice(0, 1), [60])
	await start_over()


func _until_map_has_ground(is_wanted: bool) -> void:
	var map := tree.root.world_2d.navigation_map
	while not NavigationServer2D.map_get_iteration_id(map):
		await frames()
	while NavigationServer2D.map_get_closest_point_owner(map, Vector2.ZERO).is_valid() != is_wanted:
		await frames()
