extends WsrfTest
## Scripts that rely on the tree, in levels that leave and return.


class Seeker:
	extends Node3D
	var player: Node:
		get:
			return get_tree().get_first_node_in_group("player")


class Rover:
	extends Node3D
	var restored := Vector3.ZERO

	func _wsrf_capture_state() -> Dictionary:
		return {"at": global_position}

	func _wsrf_restore_state(state: Dictionary) -> void:
		restored = state.at


class Tidy:
	extends Node3D

	func _enter_tree() -> void:
		add_to_group("targets")

	func _exit_tree() -> void:
		remove_from_group("targets")


class Patroller:
	extends Node3D
	@onready var goal: Node = $"../A"


class Chest:
	extends Node3D
	var is_open := false

	func _ready() -> void:
		is_open = $WsrfStateNode.is_consumed()


func test_getter_that_needs_the_tree_survives_leaving() -> void:
	var level := make_level()
	make_actor(level, "Enemy", Seeker.new())
	await enter(level)
	level.queue_free()
	await frames(2)
	check(not is_instance_valid(level))


func test_custom_state_is_captured_inside_the_tree() -> void:
	var level := make_level("rover")
	make_actor(level, "Rover", Rover.new())
	await enter(level)
	level.get_node("Rover").position.x = 5
	level.queue_free()
	await frames(2)
	level = make_level("rover")
	var rover: Rover = make_actor(level, "Rover", Rover.new())
	await enter(level)
	check_eq(rover.restored, Vector3(5, 0, 0))


func test_what_exit_tree_undoes_is_not_kept() -> void:
	var tidy: Node
	for visit in 2:
		var level := make_level("tidy")
		tidy = make_actor(level, "Tidy", Tidy.new())
		await enter(level)
		check(tidy.is_in_group("targets"), "visit %d" % visit)
		level.queue_free()
		await frames(2)


func test_reference_to_a_plain_node_is_reset_after_a_reload() -> void:
	(await _patrol_level()).queue_free()
	await frames(2)
	var level := await _patrol_level()
	level.get_node("Guard").goal = level.get_node("B")
	rest()
	check_eq(level.get_node("Guard").goal.name, &"A")


func test_dropped_component_does_not_return_far_from_its_actor() -> void:
	var level := await _armed_level()
	level.get_node("Guard/Sword").reparent(level)
	level.queue_free()
	await frames(2)
	level = await _armed_level()
	var sword: Node3D = level.find_child("Sword", true, false)
	check(
		sword == null or sword.global_position.x == 50, str(sword.global_position if sword else 0)
	)


func test_new_game_closes_a_chest_that_was_first_seen_open() -> void:
	var level := await _chest_level()
	var container := WorldStateSubsystem.get_container_id(level)
	state_of(level.get_node("Chest")).consume(false)
	level.free()
	var save := WorldStateSubsystem.export_persistent_snapshot()
	WorldStateSubsystem.forget_container(container)  # As in a new process.
	WorldStateSubsystem.import_persistent_snapshot(save)
	level = await _chest_level()
	check(level.get_node("Chest").is_open, "Continue")
	level.free()
	WorldStateSubsystem.clear_session()
	level = await _chest_level()
	check(not level.get_node("Chest").is_open, "New game")


func _patrol_level() -> Node:
	var level := make_level("patrol")
	for label: String in ["A", "B"]:
		var marker := Marker3D.new()
		marker.name = label
		level.add_child(marker)
		marker.owner = level
	make_actor(level, "Guard", Patroller.new())
	return await enter(level)


func _chest_level() -> Node:
	var level := make_level("chest")
	make_actor(level, "Chest", Chest.new(), "chest")
	return await enter(level)


func _armed_level() -> Node:
	var level := make_level("armed")
	var guard := Node3D.new()
	guard.position.x = 50
	var sword := Node3D.new()
	sword.name = "Sword"
	guard.add_child(sword)
	make_actor(level, "Guard", guard)
	return await enter(level)
