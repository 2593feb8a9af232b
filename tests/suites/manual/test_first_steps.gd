extends "fixtures/example_test.gd"
## The README's example, and the tutorial played key by key.

const Campfire := preload("res://examples/campfire.gd")
const TUTORIAL := "res://examples/tutorial/main.tscn"


func test_the_player_rests_by_walking_into_the_fire() -> void:
	var room := await open_room()
	var fire := _with_shape(Campfire.new())
	fire.body_entered.connect(fire._on_body_entered)
	room.add_child(fire)
	room.get_node("Guard").take_hit(1)
	room.get_node("Guard").position.x = 9
	await kill(room.get_node("Rat"))

	await _walk_in(room, "stranger")
	check(not room.has_node("Rat"), "only the player rests")
	check_has(await printed_by(_walk_in.bind(room, "player")), "1 restored, 1 respawned")
	check(room.has_node("Rat"))
	check_eq([room.get_node("Guard").health, room.get_node("Guard").position.x], [3, 1.0])


func test_tutorial_rest_brings_back_the_slime_but_not_the_gem() -> void:
	var main := await _start_tutorial()
	await _press(KEY_H)
	check_eq(_looks_of(main.get_node("Slime")), [2, 160.0, Color.RED])
	await _press(KEY_R)
	check_eq(_looks_of(main.get_node("Slime")), [3, 100.0, Color.WHITE])

	for key: Key in [KEY_H, KEY_H, KEY_H, KEY_H, KEY_G, KEY_G]:
		await _press(key)
	check_eq(main.get_child_count(), 0)
	check_has(
		await printed_by(_press.bind(KEY_R)),
		'WSRF reset of the world for "WSRF.Reset.Rest": 1 scheduled, 1 respawned in '
	)
	check_eq([main.has_node("Slime"), main.has_node("Gem")], [true, false])


func test_tutorial_save_keeps_the_gem_taken() -> void:
	var main := await _start_tutorial()
	await _press(KEY_G)
	check_has(await printed_by(_press.bind(KEY_S)), "Save: OK")
	await _press(KEY_N)
	check(main.has_node("Gem"), "a new game")
	await _press(KEY_L)
	check(not main.has_node("Gem"), "the loaded game")


func _start_tutorial() -> Node:
	tree.change_scene_to_file(TUTORIAL)
	await frames(3)
	return tree.current_scene


func _press(key: Key) -> void:
	for pressed: bool in [true, false]:
		var event := InputEventKey.new()
		event.keycode = key
		event.pressed = pressed
		tree.root.push_input(event)
	await frames(2)


func _looks_of(slime: Node) -> Array:
	return [slime.health, slime.position.x, slime.modulate]


func _walk_in(room: Node, group: String) -> void:
	var body := _with_shape(CharacterBody3D.new())
	body.add_to_group(group)
	room.add_child(body)
	await physics_frames(4)


func _with_shape(body: Node3D) -> Node3D:
	var shape := CollisionShape3D.new()
	shape.shape = SphereShape3D.new()
	body.add_child(shape)
	return body
