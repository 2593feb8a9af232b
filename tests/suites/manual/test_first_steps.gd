extends "fixtures/example_test.gd"
## The examples of the README and the guide.

const Campfire := preload("res://examples/campfire.gd")
const ThreeLines := preload("res://examples/guide/three_lines.gd")
const Game := preload("res://examples/guide/game.gd")
const Flag := preload("res://examples/guide/flag.gd")
const OwnLoader := preload("res://examples/guide/own_loader.gd")
const ROOM := "res://examples/room.tscn"
const SETTINGS := {"autoload/Loader": "*res://examples/guide/own_loader.gd"}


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


func test_three_lines_rest_save_and_continue() -> void:
	var lines := await enter(ThreeLines.new())
	await _change_to_room_and_kill(["Rat", "Gem"])
	var old := tree.current_scene.get_instance_id()
	await lines.rest_save_and_continue()
	check_eq([_has("Rat"), _has("Gem"), is_instance_id_valid(old)], [true, false, false])


func test_a_game_is_saved_begun_anew_and_continued() -> void:
	var game := await enter(Game.new())
	WorldStateSubsystem.delete_save(Game.SAVE)
	check(not game.has_save())
	await _change_to_room_and_kill(["Gem"])
	check(await game.save_game() and game.has_save())
	await game.new_game(ROOM)
	await frames(2)
	check(_has("Gem"), "a new game")
	check(await game.continue_game())
	check(not _has("Gem"), "the continued game")


func test_a_fall_goes_back_to_the_flag() -> void:
	var flag := await enter(Flag.new())
	await _change_to_room_and_kill(["Rat"])
	flag.reach_flag()
	await kill(tree.current_scene.get_node("Gem"))
	await flag.fall_into_pit()
	check_eq([_has("Rat"), _has("Gem")], [false, true])


func test_an_old_save_is_converted_and_loaded_by_the_games_own_loader() -> void:
	var loader := OwnLoader.new()
	loader.name = "Loader"
	await enter(loader)
	var options := WsrfRegistrationOptions.new()
	options.policy = load("res://addons/wsrf/presets/persistent.tres")
	WorldStateSubsystem.register_actor(loader, options)
	WorldStateSubsystem.delete_save(OwnLoader.SAVE)
	var old := JSON.stringify({"coins": 7, "level": ROOM})
	FileAccess.open(OwnLoader.OLD_SAVE, FileAccess.WRITE).store_string(old)
	await loader.convert_old_save()
	loader.coins = 0
	await kill(tree.current_scene.get_node("Gem"))
	await loader.load_game()
	await frames()
	check_eq([loader.coins, _has("Gem")], [7, true])
	WorldStateSubsystem.unregister_actor(id_of(loader))


func _change_to_room_and_kill(names: Array) -> void:
	tree.change_scene_to_file(ROOM)
	await frames(3)
	for name: String in names:
		await kill(tree.current_scene.get_node(name))


func _has(name: String) -> bool:
	return tree.current_scene.has_node(name)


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
