extends "fixtures/game_test.gd"
## Setters run, and what they disturb anywhere in the operation is written again.

const NEIGHBOURS := ["Before", "After"]


class Shutter:
	extends Node2D
	var is_touched := false:
		set(value):
			is_touched = value
			get_node("../Window/Pane").hide()


class Draught:
	extends Node2D

	func _notification(what: int) -> void:
		if what == NOTIFICATION_VISIBILITY_CHANGED and is_visible_in_tree():
			get_node("../../../Feather").position.x += 1


func test_a_reset_runs_a_setter_and_undoes_its_effect_on_other_actors() -> void:
	await start("workshop")
	_pull_and_set_health(10)
	await rest_cleanly()
	check_eq(bus.events, ["pulled", "released"])
	check_eq([at("Lever").is_pulled, values(NEIGHBOURS, "health")], [false, [10, 10]])


func test_coming_back_leaves_other_actors_as_they_were_left() -> void:
	await check_each_way("workshop", _pull_and_set_health.bind(3), _check_health_is_3)


func test_coming_back_leaves_an_unchanged_actor_unchanged() -> void:
	await check_each_way("workshop", _pull_and_set_health.bind(10), _check_health_is_10, QUICK_WAYS)


func test_a_setter_runs_on_a_return() -> void:
	await start("workshop")
	at("Lever").is_pulled = true
	bus.events.clear()
	await leave_and_return("workshop")
	check_eq(bus.events, ["pulled"])


func test_a_value_that_is_clamped_by_a_later_variable_is_written_again() -> void:
	await check_each_way("workshop", _charge, _check_charged, QUICK_WAYS)


func test_a_setter_that_never_settles_is_written_again_three_times_at_most() -> void:
	await start("workshop")
	at("Lever").slippery = 5
	bus.events.clear()
	await rest().wait()
	check(bus.events.count("slipped") in [2, 3, 4], str(bus.events))


func test_what_a_child_does_as_its_parent_is_shown_again_is_undone() -> void:
	await start("workshop")
	var window := Node2D.new()
	var pane := Node2D.new()
	pane.name = "Pane"
	pane.add_child(Draught.new())
	window.add_child(pane)
	var in_order := {"Feather": Node2D.new(), "Window": window, "Shutter": Shutter.new()}
	for name: String in in_order:
		var state := WsrfStateNode.new()
		state.actor_origin = WsrfStateNode.ORIGIN_PLACED
		state.reset_priority = level.get_child_count()
		in_order[name].name = name
		in_order[name].add_child(state)
		level.add_child(in_order[name])
	await frames()
	var place: Vector2 = at("Feather").position
	at("Shutter").is_touched = true
	pane.show()
	at("Feather").position = place
	await rest_cleanly()
	check_eq([pane.visible, at("Feather").position], [true, place])


func _pull_and_set_health(health: int) -> void:
	at("Lever").is_pulled = true
	for path: String in NEIGHBOURS:
		at(path).health = health


func _check_health_is_3(way: String) -> void:
	check_eq([at("Lever").is_pulled, values(NEIGHBOURS, "health")], [true, [3, 3]], way)


func _check_health_is_10(way: String) -> void:
	check_eq([at("Lever").is_pulled, values(NEIGHBOURS, "health")], [true, [10, 10]], way)


func _charge() -> void:
	at("Lever").capacity = 20
	at("Lever").charge = 18


func _check_charged(way: String) -> void:
	check_eq([at("Lever").charge, at("Lever").capacity], [18, 20], way)
