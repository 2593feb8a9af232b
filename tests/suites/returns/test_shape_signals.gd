extends "fixtures/game_test.gd"
## An area that counts by its shape signals agrees with what lies on it.

const PHYSICS := true
const PLATES := ["Plate", "Plate3D"]


func test_a_plate_is_empty_after_a_reset() -> void:
	await start("scales")
	await _move_the_boxes_to(0)
	check_eq(values(PLATES, "shapes"), [1, 1])
	await rest_cleanly()
	await physics_frames(5)
	check_eq(values(PLATES, "shapes"), [0, 0])


func test_a_box_that_was_left_on_a_plate_counts_once() -> void:
	await check_each_way("scales", _move_the_boxes_to.bind(0), _check_it_counts_once, QUICK_WAYS)


func _move_the_boxes_to(x: float) -> void:
	at("Box").position.x = x
	at("Box3D").position.x = x
	await physics_frames(5)
	await frames()


func _check_it_counts_once(way: String) -> void:
	await physics_frames(5)
	check_eq(values(PLATES, "shapes"), [1, 1], way)
	await _move_the_boxes_to(100)
	check_eq(values(PLATES, "shapes"), [0, 0], way + ", and taken off")
