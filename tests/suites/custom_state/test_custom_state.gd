extends "res://suites/reset/fixtures/world_test.gd"
## `_wsrf_capture_state` and `_wsrf_restore_state`, and the strategies that choose them.

const AUTOMATIC := {"restore_strategy": WsrfResetPolicy.STRATEGY_AUTOMATIC}
const INTERFACE_ONLY := {"restore_strategy": WsrfResetPolicy.STRATEGY_INTERFACE_ONLY}
const SHIPPED_RESOURCE := "res://addons/wsrf/presets/enemy.tres"


class RestoresOnly:
	extends Node

	func _wsrf_restore_state(state: Dictionary) -> void:
		set_meta("_got", state)


class CapturesOnly:
	extends Node

	func _wsrf_capture_state() -> Variant:
		return get_meta("_state", {"gold": 1})


func test_every_component_gets_its_own_state_back() -> void:
	var rat := place("Rat")
	var pouch := add_part("Pouch", add_part("Belt", rat), Probe.new())
	pouch.vault.state = {"gold": 70}
	await start()
	rat.vault.state = {}
	pouch.vault.state = {}
	check_counts(rest(), {"restored": 1})
	check_eq([rat.vault.state, pouch.vault.state], [{"gold": 5}, {"gold": 70}])
	check_eq(journal.about("Pouch"), ["script_started", "restore", "script_completed"])


func test_inner_actors_callbacks_are_not_the_outer_actors() -> void:
	place("Coin", UNSELECTED, place("Crate"))
	await start()
	rest()
	check_eq([journal.who("restore"), journal.about("Coin")], [["Crate"], []])


func test_state_is_captured_after_ready() -> void:
	var rat := place("Rat")
	journal.on("Rat:ready", func(): rat.vault.state.gold = 8)
	await start()
	rat.vault.state.gold = 0
	rest()
	check_eq(rat.vault.state, {"gold": 8})


func test_capture_and_every_restore_get_their_own_deep_copy() -> void:
	var rat := place("Rat")
	rat.vault.state = {"bag": {"keys": [1]}, "bytes": PackedByteArray([1])}
	await start()
	for attempt in 3:
		rat.vault.state.bag["keys"].append(2)
		rat.vault.state.bytes.append(2)
		rest()
		check_eq(rat.vault.state, {"bag": {"keys": [1]}, "bytes": PackedByteArray([1])})


func test_plain_data_keeps_its_types() -> void:
	var numbers: Array[int] = [1, 2]
	var prices: Dictionary[String, float] = {"ale": 2.0}
	var state := {1: 1.0, Vector2i.ONE: &"name", "path": ^"A/B", "none": null, "at": Transform3D()}
	state.merge({"numbers": numbers, "prices": prices})
	var rat := place("Rat")
	rat.vault.state = state
	await start()
	rat.vault.state = {}
	rest()
	check_eq(var_to_str(rat.vault.state), var_to_str(state))


func test_resource_with_a_path_is_kept() -> void:
	var rat := place("Rat")
	rat.vault.state = {"loot": [load(SHIPPED_RESOURCE)]}
	await start()
	rat.vault.state = {}
	rest()
	check_eq(rat.vault.state.loot, [load(SHIPPED_RESOURCE)])


func test_restore_is_called_even_when_the_state_is_unchanged_or_empty() -> void:
	place("Same")
	place("Empty", {"reset_priority": 1}).vault.state = {}
	await start()
	rest()
	check_eq(journal.who("restore"), ["Same", "Empty"])


func test_script_may_define_just_one_of_the_callbacks() -> void:
	var rat := place("Rat")
	var listener := add_part("Listener", rat, RestoresOnly.new())
	add_part("Teller", rat, CapturesOnly.new())
	await start()
	check_counts(rest(), {"restored": 1})
	check_eq(listener.get_meta("_got", "no call"), {})


func test_string_from_restore_fails_that_actor_alone() -> void:
	expect_error("the lock is jammed")
	place("Door").vault.failure = "the lock is jammed"
	place("Gate", {"reset_priority": 1}).vault.failure = ""
	await start()
	var report := rest()
	check_counts(report, {"restored": 1, "failed": 1})
	check(not report.was_successful())
	check_eq(report.errors.size(), 1)
	check_has(report.errors, "Door")
	check_has(report.errors, "the lock is jammed")


func test_stored_ids_resolve_even_if_both_ends_were_destroyed() -> void:
	var ends := [place("Lever"), place("Door")]
	await start()
	var ids := [await kill(ends[0]), await kill(ends[1])]
	var found := {}
	journal.on("Lever:restore", func(): found.door = world.find_loaded_actor(ids[1]))
	journal.on("Door:restore", func(): found.lever = world.find_loaded_actor(ids[0]))
	check_counts(rest(), {"respawned": 2})
	check_eq([found.lever, found.door], [level.get_node("Lever"), level.get_node("Door")])


func test_node_in_the_state_is_an_error_that_names_the_key_and_keeps_the_rest() -> void:
	expect_error("my_door")
	expect_error("Stable ID")
	var lever := place("Lever")
	lever.vault.state = {"my_door": place("Door"), "pulled": true}
	await start()
	rest()
	check_eq(lever.vault.state, {"pulled": true})


func test_anything_else_that_is_no_plain_data_is_an_error_that_names_the_key() -> void:
	var lever := place("Lever")
	var gone := Node.new()
	var loop := []
	loop.append(loop)
	var bad := {
		"nested_node": [{"door": level}],
		"freed_node": gone,
		"some_object": RefCounted.new(),
		"pathless_resource": Resource.new(),
		"some_callable": lever.hide,
		"some_signal": lever.ready,
		"endless_array": loop,
	}
	gone.free()
	bad.keys().map(expect_error)
	lever.vault.state = bad.merged({"pulled": true})
	await start()
	rest()
	loop.clear()
	check_eq(lever.vault.state.keys(), ["pulled"])


func test_capture_that_returns_no_dictionary_is_an_error_that_costs_only_itself() -> void:
	expect_error("Dictionary")
	var rat := place("Rat")
	add_part("Teller", rat, CapturesOnly.new()).set_meta("_state", 42)
	await start()
	disturb(rat)
	rest()
	check_restored(rat)


func test_default_strategy_restores_automatic_state_and_then_custom() -> void:
	var rat := await _wrecked({})
	rest()
	check_restored(rat)
	check_eq(rat.vault.state, {"gold": 5})
	check_order(["Rat:write", "Rat:restore"])


func test_automatic_strategy_leaves_custom_state() -> void:
	var rat := await _wrecked(AUTOMATIC)
	check_counts(rest(), {"restored": 1})
	check_restored(rat)
	check_eq(rat.vault.state, {"gold": 0})
	check_order(["Rat:script_started", "Rat:script_completed"])


func test_interface_only_strategy_leaves_automatic_state() -> void:
	var rat := await _wrecked(INTERFACE_ONLY)
	check_counts(rest(), {"restored": 1})
	check_disturbed(rat)
	check_eq(rat.vault.state, {"gold": 5})


func test_respawn_applies_both_kinds_whatever_the_strategy() -> void:
	var actors := [place("Auto", AUTOMATIC), place("Manual", INTERFACE_ONLY)]
	await start()
	for actor: Node in actors:
		disturb(actor)
		actor.vault.state = {"gold": 99}
		state_of(actor).capture_baseline()
		await kill(actor)
	check_counts(rest(), {"respawned": 2})
	for name in ["Auto", "Manual"]:
		check_disturbed(level.get_node(name))
		check_eq(level.get_node(name).vault.state, {"gold": 99}, name)


func _wrecked(settings: Dictionary) -> Node:
	var rat := place("Rat", settings)
	await start()
	disturb(rat)
	rat.vault.state = {"gold": 0}
	journal.lines.clear()
	return rat
