extends "res://suites/reset/fixtures/world_test.gd"
## Resets asked for while a plain node deep inside an actor enters or leaves the tree. Taking the
## actor out just then would crash the engine.

const REPLACED := {"recreate": WsrfResetPolicy.RECREATE_IF_CHANGED}

var _report: WsrfResetReport


class Spark:
	extends Node3D

	var on_enter := Callable()
	var on_exit := Callable()

	func _init() -> void:
		add_to_group("sparks")

	func _enter_tree() -> void:
		if on_enter.is_valid():
			on_enter.call()

	func _exit_tree() -> void:
		if on_exit.is_valid():
			on_exit.call()


func test_actor_is_not_replaced_while_a_subtree_is_halfway_out() -> void:
	var effect := add_part("Effect", await _changed_rat())
	var spark := add_part("Spark", effect, Spark.new())
	add_part("Last", effect)
	spark.on_exit = _rest
	effect.free()
	await _check_replaced_later()


func test_actor_is_not_replaced_while_its_first_node_leaves() -> void:
	var spark := add_part("Spark", await _changed_rat(), Spark.new())
	spark.on_exit = _rest
	spark.free()
	await _check_replaced_later()


func test_actor_is_not_replaced_from_the_tree_exiting_of_an_only_child() -> void:
	expect_error("add_child")
	var spark := add_part("Spark", add_part("Hand", await _changed_rat()))
	spark.add_to_group("sparks")
	spark.tree_exiting.connect(_rest)
	spark.queue_free()
	await _check_replaced_later()


func test_actor_is_not_replaced_while_a_node_enters_it() -> void:
	var spark := Spark.new()
	spark.on_enter = _rest
	add_part("Hand", await _changed_rat()).add_child(spark)
	await _check_replaced_later()


func test_actor_whose_parts_only_could_be_leaving_is_replaced_at_once() -> void:
	var rat := await _changed_rat()
	add_part("Spark", rat, Spark.new())
	var order := rat.get_children()
	check_counts(rest(), {"respawned": 1})
	check_eq(rat.get_children(), order)


func test_nothing_respawns_into_a_childless_parent_that_is_leaving() -> void:
	expect_error("move_child")
	var nest := add_part("Nest", null, Spark.new())
	var rat := place("Rat", {}, nest)
	await start()
	await kill(rat)
	nest.on_exit = _rest
	level.remove_child(nest)
	await frames()
	check_eq(nest.get_child_count(), 0)
	check(_report.was_executed)
	nest.free()


func _changed_rat() -> Node:
	var rat := place("Rat", REPLACED)
	await start()
	disturb(rat)
	return rat


func _rest() -> void:
	_report = rest()
	check(_report.is_pending(), "the reset waits")


func _check_replaced_later() -> void:
	await frames(2)
	check_counts(_report, {"respawned": 1})
	check_restored(level.get_node_or_null("Rat"))
