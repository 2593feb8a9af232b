extends "fixtures/menu_test.gd"
## What needs a window: the pictures, the mouse and the layout.

const WINDOW := true
const FLOOR := Color(0.2, 0.6, 0.4)


func test_a_click_saves_a_picture_of_the_game_without_the_menu() -> void:
	await start()
	await RenderingServer.frame_post_draw
	Input.mouse_mode = Input.MOUSE_MODE_HIDDEN
	menu().open()
	await frames(3)
	check_eq(Input.mouse_mode, Input.MOUSE_MODE_VISIBLE)
	for pressed in [true, false]:
		var click := InputEventMouseButton.new()
		click.button_index = MOUSE_BUTTON_LEFT
		click.pressed = pressed
		click.position = part("Rows").get_child(0).save_button.get_global_rect().get_center()
		tree.root.push_input(click, true)
	await saves_landed()
	await RenderingServer.frame_post_draw
	var picture: Image = WorldStateSubsystem.read_save_info(menu().path_of("slot_1")).thumbnail
	check_eq(picture.get_size(), Vector2i(320, 180))
	check_near(picture.get_pixel(160, 90), FLOOR, 0.02)
	var shown: Vector2 = part("Rows").get_child(0).picture.get_global_rect().get_center()
	check_near(tree.root.get_texture().get_image().get_pixelv(shown), FLOOR, 0.02)
	menu().close()
	check_eq(Input.mouse_mode, Input.MOUSE_MODE_HIDDEN)
	Input.mouse_mode = Input.MOUSE_MODE_VISIBLE


func test_a_low_screen_shows_three_slots_and_an_autosave_whole() -> void:
	await start()
	for save_name in ["autosave", "slot_1", "slot_2"]:
		await menu().save(save_name).wait()
	menu().open()
	await frames(4)
	check_eq([tree.root.get_visible_rect().size.y, part("Rows").get_child_count()], [360.0, 4])
	for row in part("Rows").get_children():
		check(part("Scroll").get_global_rect().encloses(row.get_global_rect()), row.title)
		var details: Label = row.details
		var needed := details.get_theme_font(&"font").get_string_size(details.text).x
		check(needed <= details.size.x, "%s is not cut short" % details.text)
	menu().close()


func test_it_fits_any_resolution_and_scrolls_to_the_focus() -> void:
	await start()
	menu().slot_count = 20
	await menu().save("slot_12").wait()
	tree.root.content_scale_mode = Window.CONTENT_SCALE_MODE_VIEWPORT
	for resolution in [Vector2i(320, 180), Vector2i(360, 640), Vector2i(1920, 1080)]:
		tree.root.content_scale_size = resolution
		menu().open()
		await frames(4)
		var screen := Rect2(Vector2.ZERO, resolution)
		check(screen.encloses(part("Panel").get_global_rect()), "the panel at %s" % resolution)
		for expected in ["Slot 12 Save", "Slot 13 Save", "Slot 14 Save"]:
			check_eq(focus(), expected, str(resolution))
			var button := tree.root.gui_get_focus_owner().get_global_rect()
			check(part("Scroll").get_global_rect().encloses(button), "%s is in view" % expected)
			await key(KEY_DOWN)
		menu().close()
	tree.root.content_scale_mode = Window.CONTENT_SCALE_MODE_DISABLED
	tree.root.content_scale_size = Vector2i(640, 360)
