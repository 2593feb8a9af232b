extends WsrfTest
## Actors that carry others, or bring others with them, across levels and saves.

const FIXTURES := "res://suites/habits/fixtures/"


class Key:
	extends Node3D
	var uses := 0


class Nest:
	extends Node

	func _ready() -> void:
		add_child(load(FIXTURES + "grunt.tscn").instantiate())


func test_checkpoint_keeps_the_actor_inside_a_runtime_actor() -> void:
	var level := await enter(make_level())
	level.add_child(load(FIXTURES + "knight.tscn").instantiate())
	await frames()
	var bytes := WorldStateSubsystem.export_persistent_snapshot(true)
	WorldStateSubsystem.import_persistent_snapshot(bytes)
	await frames()
	check(level.has_node("Knight/Squire"), "the squire is still there")


func test_actor_inside_a_lasting_runtime_actor_is_not_doubled() -> void:
	var level := await enter(make_level("bag"))
	level.add_child(load(FIXTURES + "bag.tscn").instantiate())
	await frames()
	level.queue_free()
	await frames(2)
	level = await enter(make_level("bag"))
	await frames()
	check_eq(level.get_node("Bag").get_child_count(), 2, "the state node and one gem")


func test_pickup_taken_from_a_lasting_runtime_actor_stays_gone() -> void:
	var level := await enter(make_level("bag2"))
	level.add_child(load(FIXTURES + "bag.tscn").instantiate())
	await frames()
	state_of(level.get_node("Bag/Gem")).consume()
	await frames()
	level.queue_free()
	await frames(2)
	level = await enter(make_level("bag2"))
	await frames()
	check(not level.has_node("Bag/Gem"), "the gem stays gone")


func test_actor_held_by_a_runtime_actor_returns_at_home_in_its_state() -> void:
	var level := await _key_level("held")
	var carrier: Node = load(FIXTURES + "grunt.tscn").instantiate()
	level.add_child(carrier)
	await frames()
	level.get_node("Key").uses = 1
	level.get_node("Key").reparent(carrier)
	level = await _leave_and_return(level, "held")
	check_eq(level.get_node("Key").uses, 1, "first return")
	level.get_node("Key").uses = 2
	level = await _leave_and_return(level, "held")
	check_eq(level.get_node("Key").uses, 2, "second return")


func test_actor_lost_with_its_carrier_is_either_gone_or_remembered() -> void:
	var level := await _key_level("thief")
	level.get_node("Key").uses = 1
	level.get_node("Key").reparent(level.get_node("Thief"))
	level.get_node("Thief").queue_free()
	await frames()
	level = await _leave_and_return(level, "thief")
	var key := level.get_node_or_null("Key")
	if not check(key == null or key.uses == 1, "gone, or in the state it had"):
		key.uses = 2
		var save := WorldStateSubsystem.export_persistent_snapshot()
		WorldStateSubsystem.import_persistent_snapshot(save)
		check_eq(key.uses, 2, "later progress is saved")


func test_runtime_actor_in_a_respawned_parent_returns_from_a_checkpoint() -> void:
	var level := await _key_level("nest")
	var grunt: Node = load(FIXTURES + "grunt.tscn").instantiate()
	level.get_node("Thief").add_child(grunt)
	await frames()
	var save := WorldStateSubsystem.export_persistent_snapshot(true)
	level.get_node("Thief").free()
	await frames()
	WorldStateSubsystem.import_persistent_snapshot(save)
	await frames()
	check(level.has_node("Thief/Grunt"))


func test_checkpoint_puts_an_actor_back_into_a_carrier_that_died_since() -> void:
	var level := await _key_level("carrier")
	level.get_node("Key").reparent(level.get_node("Thief"))
	var save := WorldStateSubsystem.export_persistent_snapshot(true)
	level.get_node("Thief/Key").reparent(level)
	level.get_node("Thief").free()
	await frames()
	var report := WorldStateSubsystem.import_persistent_snapshot(save)
	await frames()
	check(level.has_node("Thief/Key"), str(report.warnings))


func test_save_puts_an_actor_back_into_a_saved_runtime_carrier() -> void:
	var level := await _key_level("carrier2")
	var container := WorldStateSubsystem.get_container_id(level)
	level.add_child(load(FIXTURES + "grunt.tscn").instantiate())
	await frames()
	level.get_node("Key").reparent(level.get_node("Grunt"))
	var save := WorldStateSubsystem.export_persistent_snapshot(true)
	level.free()
	WorldStateSubsystem.forget_container(container)
	WorldStateSubsystem.import_persistent_snapshot(save)
	level = await _key_level("carrier2")
	check(level.has_node("Grunt/Key"))


func test_actor_that_ready_spawns_inside_survives_a_checkpoint() -> void:
	var level := await _nest_level()
	var save := WorldStateSubsystem.export_persistent_snapshot(true)
	WorldStateSubsystem.import_persistent_snapshot(save)
	await frames()
	check(level.has_node("Nest/Grunt"))


func _key_level(key: String) -> Node:
	var level := make_level(key)
	make_actor(level, "Key", Key.new(), "shortcut")
	make_actor(level, "Thief")
	return await enter(level)


func _leave_and_return(level: Node, key: String) -> Node:
	level.queue_free()
	await frames(2)
	return await _key_level(key)


func _nest_level() -> Node:
	var level := make_level("spawner")
	make_actor(level, "Nest", Nest.new())
	return await enter(level)
