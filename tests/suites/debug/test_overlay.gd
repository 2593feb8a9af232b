extends WsrfTest
## Judges the overlay by its pixels.

const WINDOW := true

const GREEN := Color(0.3, 0.9, 0.4)
const BLUE := Color(0.3, 0.6, 1.0)
const ORANGE := Color(1.0, 0.6, 0.1)
const PURPLE := Color(0.85, 0.5, 1.0)
## From a ghost's middle to a point on its ring.
const TO_RING := Vector2(7, 4)


func test_2d_actors_are_marked_by_mode_where_the_camera_shows_them() -> void:
	var level := make_level()
	var camera := Camera2D.new()
	camera.position = Vector2(1000, 0)
	level.add_child(camera)
	var presets := ["", "shortcut", "chest"]
	for index in 3:
		var actor := make_actor(level, "Actor%d" % index, Node2D.new(), presets[index])
		actor.position = Vector2(900 + index * 100, -50)
	var overlay := await _overlay_on(level)
	var row := _middle() + Vector2(0, -50)
	var places := [row - Vector2(100, 0), row, row + Vector2(100, 0)]
	for index in 3:
		check_near(await _pixel(places[index]), [GREEN, BLUE, ORANGE][index], 0.02)
	overlay.hide()
	check_near(await _pixel(row), await _pixel(Vector2.ONE), 0.02, "hidden")


func test_a_destroyed_3d_actor_leaves_a_ghost_at_its_baseline_until_it_returns() -> void:
	var level := make_level()
	var camera := Camera3D.new()
	level.add_child(camera)
	var shelf := make_actor(level, "Shelf")
	shelf.position = Vector3(-2, 0, -5)
	var jar := make_actor(shelf, "Jar", Node3D.new(), "destructible_prop")
	jar.position = Vector3(3, 1, 0)
	await _overlay_on(level)
	var home := camera.unproject_position(Vector3(1, 1, -5))
	var background := await _pixel(Vector2.ONE)
	check_near(await _pixel(home), GREEN, 0.02, "alive")

	jar.position.y = -1
	shelf.queue_free()
	check_near(await _pixel(home), background, 0.02, "a ghost is hollow")
	check_near(await _pixel(home + TO_RING), GREEN, 0.02, "its ring")
	rest()
	check_near(await _pixel(home), GREEN, 0.02, "back")


func test_a_2d_ghost_follows_the_baselines_of_a_destroyed_actor_and_its_component() -> void:
	var level := make_level()
	var cart := make_actor(level, "Cart", Node2D.new())
	cart.position = Vector2(300, 100)
	cart.rotation = PI / 2
	var bed := Node2D.new()
	bed.name = "Bed"
	bed.scale = Vector2(2, 2)
	cart.add_child(bed)
	bed.owner = level
	var box := make_actor(bed, "Box", Node2D.new())
	box.position = Vector2(50, 0)
	await _overlay_on(level)
	check_near(box.global_position, Vector2(300, 200))
	cart.rotation = 0
	cart.queue_free()
	check_near(await _pixel(Vector2(300, 200) + TO_RING), GREEN, 0.02)


func test_an_actor_behind_the_camera_or_gone_for_good_is_not_marked() -> void:
	var level := make_level()
	level.add_child(Camera3D.new())
	make_actor(level, "Behind").position.z = 5
	var ring := make_actor(level, "Ring", Node3D.new(), "unique_pickup")
	ring.position.z = -5
	await _overlay_on(level)
	check_near(await _pixel(_middle()), ORANGE, 0.02)
	ring.queue_free()
	for place: Vector2 in [_middle(), _middle() + TO_RING]:
		check_near(await _pixel(place), await _pixel(Vector2.ONE), 0.02)


func test_an_actor_that_resets_until_it_is_destroyed_has_its_own_colour_and_no_ghost() -> void:
	var level := make_level()
	var boss := make_actor(level, "Boss", Node2D.new(), "boss_until_defeated")
	boss.position = Vector2(100, 100)
	await _overlay_on(level)
	check_near(await _pixel(Vector2(100, 100)), PURPLE, 0.02)
	boss.queue_free()
	check_near(await _pixel(Vector2(100, 100) + TO_RING), await _pixel(Vector2.ONE), 0.02)


func _overlay_on(level: Node) -> WsrfDebugOverlay:
	var overlay := WsrfDebugOverlay.new()
	level.add_child(overlay)
	await enter(level)
	return overlay


func _middle() -> Vector2:
	return tree.root.get_visible_rect().get_center()


func _pixel(place: Vector2) -> Color:
	await frames(2)
	await RenderingServer.frame_post_draw
	return tree.root.get_texture().get_image().get_pixelv(place)
