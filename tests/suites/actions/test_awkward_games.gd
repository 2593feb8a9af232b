extends "fixtures/action_test.gd"
## Games in which an action meets something that it does not know of.


class Door:
	extends Node2D
	var is_open := false

	func _ready() -> void:
		await get_parent().get_node("Lever").pulled
		is_open = true


class Lever:
	extends Node2D
	signal pulled


class Ghost:
	extends Node2D

	func _ready() -> void:
		create_tween().tween_property(self, "modulate:a", 1.0, 0.5).from(0.0)


class Runner:
	extends Node2D
	var is_solid := true

	func hit() -> void:
		hide()
		set_deferred("is_solid", false)


class Tidy:
	extends Node

	var litter: Variant

	func _wsrf_capture_state() -> Dictionary:
		if is_instance_valid(litter):
			litter.free()
		return {}

	func _wsrf_restore_state(_state: Dictionary) -> void:
		pass


func test_what_a_lever_leads_to_does_not_join_the_baseline() -> void:
	level = make_level()
	make_actor(level, "Lever", Lever.new())
	make_actor(level, "Door", Door.new())
	await enter(level)
	for _round in 2:
		actor("Lever").pulled.emit()
		check(actor("Door").is_open, "the door listens")
		await frames(2)
		rest()
		await frames(2)
		check(not actor("Door").is_open, "it is shut again")


func test_a_tween_of_play_does_not_join_the_baseline_with_one_of_set_up() -> void:
	level = make_level()
	for preset: String in ["enemy", "player"]:
		make_actor(level, preset, Ghost.new(), preset)
	await enter(level)
	for ghost in ["enemy", "player"].map(actor):
		ghost.create_tween().tween_property(ghost, "position:x", 90.0, 1.0)
	await seconds(1.5)
	WorldStateSubsystem.reset_world(WsrfTags.PLAYER_DEATH)
	await seconds(1.0)
	for ghost in ["enemy", "player"].map(actor):
		check_eq([ghost.position.x, ghost.modulate.a], [0.0, 1.0], ghost.name)


func test_a_call_that_a_timers_listener_defers_does_not_land_on_its_reset() -> void:
	level = make_level()
	make_actor(level, "One", Runner.new())
	await enter(level)
	await frames(2)
	await tree.create_timer(0.1).timeout
	actor().hit()
	rest()
	actor().position.x = 5.0
	await frames(2)
	check_eq([actor().visible, actor().is_solid, actor().position.x], [true, true, 5.0])


func test_an_action_may_change_the_scene_as_a_room_inside_it_leaves() -> void:
	var scene := Node.new()
	_cast = {"One": {"preset": "persistent"}}
	level = build()
	scene.add_child(level)
	await enter(scene)
	tree.current_scene = scene
	var next := Node.new()
	var exits := []
	actor().tree_exiting.connect(exits.append.bind(true))
	actor().create_tween().tween_callback(tree.change_scene_to_node.bind(next)).set_delay(1.0)
	expect_error("Parent node is busy")
	level.free()
	await frames(3)
	check_eq([exits.size(), is_instance_valid(scene), tree.current_scene], [1, false, next])


func test_a_scene_that_an_action_asks_for_during_a_change_of_scene_is_not_leaked() -> void:
	await open({"One": {"preset": "persistent"}})
	tree.current_scene = level
	var chosen := Node.new()
	var overruled := Node.new()
	actor().create_tween().tween_callback(tree.change_scene_to_node.bind(overruled)).set_delay(1.0)
	expect_error("Parent node is busy")
	tree.change_scene_to_node(chosen)
	await frames(3)
	check_eq([tree.current_scene, is_instance_valid(overruled)], [chosen, false])


func test_a_script_may_free_a_node_of_its_level_as_it_is_asked_for_its_state() -> void:
	await open({"One": {"preset": "persistent"}})
	var tidy := make_actor(level, "Tidy", Tidy.new(), "persistent")
	var litter := Node.new()
	level.add_child(litter)
	await frames()
	tidy.litter = litter
	allow_error("Parent node is busy")
	level.queue_free()
	await frames(2)
	check_eq([is_instance_valid(level), is_instance_valid(litter)], [false, false])
