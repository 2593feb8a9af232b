extends "fixtures/slot_test.gd"
## A scene enters late in a frame, and that frame is still drawn with the scene's state.

const WINDOW := true
const STAGE := "res://suites/slots/fixtures/stage.tscn"
const MOVED := Vector2i(80, 50)


func test_a_continued_game_is_first_drawn_as_it_was_saved() -> void:
	await _move_the_crate()
	var path := fresh_path()
	await world.save_game(path).wait()
	world.continue_game(path)
	check_near(await _crate_in_the_first_frame(), MOVED, 1.0)


func test_a_returning_level_is_first_drawn_as_it_was_left() -> void:
	await _move_the_crate()
	await change_scene("town")
	tree.change_scene_to_file(STAGE)
	check_near(await _crate_in_the_first_frame(), MOVED, 1.0)


func _move_the_crate() -> void:
	tree.change_scene_to_file(STAGE)
	check_near(await _crate_in_the_first_frame(), Vector2i(50, 50), 1.0, "as authored")
	await frames(2)
	tree.current_scene.get_node("Screen/Crate").position.x = 3.0
	await frames(2)


func _crate_in_the_first_frame() -> Vector2i:
	await tree.scene_changed
	await RenderingServer.frame_post_draw
	var screen: SubViewport = tree.current_scene.get_node("Screen")
	return screen.get_texture().get_image().get_used_rect().get_center()
