extends "fixtures/actor_test.gd"
## What a state node's scope, extra properties and exclusions add and take away.

const OLDER_SCENE := "res://suites/capture/fixtures/older_settings.tscn"
const CHANGES := {
	"visible": false,
	"speed": 9.0,
	"species": "bat",
	"health": 1,
	"age": 80,
	"process_priority": 5,
	"Lamp:light_energy": 3.0,
	"Lamp:process_physics_priority": 12,
	"Lamp/Halo:visible": false,
}
const Goblin := preload("fixtures/goblin.gd")

var _goblin: Goblin
var _lamp: OmniLight3D


func test_the_standard_scope_leaves_nothing() -> void:
	await _stage({})
	_check_left_alone([])


func test_the_exported_scope_leaves_plain_variables() -> void:
	await _stage({"capture_scope": WsrfStateNode.SCOPE_EXPORTED})
	_check_left_alone(["health", "age"])


func test_the_listed_scope_leaves_all_that_is_not_listed() -> void:
	await _stage({"capture_scope": WsrfStateNode.SCOPE_LISTED})
	_check_left_alone(CHANGES.keys())


func test_a_scene_that_stores_settings_which_are_gone_opens_and_captures_everything() -> void:
	await open(OLDER_SCENE)
	_goblin = at("Goblin")
	check_eq(state_of(_goblin).capture_scope, WsrfStateNode.SCOPE_STANDARD)
	check_eq(state_of(_goblin).reset_priority, 4, "a setting that is stored after them")
	_check_left_alone([])


func test_no_change_is_found_in_an_untouched_actor() -> void:
	var actor := Goblin.new()
	for native in ["Label3D", "Camera3D", "Area2D", "Button", "Timer", "GPUParticles3D", "Path3D"]:
		add(actor, native, ClassDB.instantiate(native))
	set_recreate(place(actor), WsrfResetPolicy.RECREATE_IF_CHANGED)
	await begin()
	await frames(3)
	check_eq(rest_cleanly().respawned, 0)


func test_extra_properties_are_captured_on_the_root_and_on_components() -> void:
	var listed := ["health", "process_priority", "Lamp:process_physics_priority"]
	await _stage({"capture_scope": WsrfStateNode.SCOPE_LISTED, "extra_properties": listed})
	_check_left_alone(_all_but(listed))


func test_an_extra_property_brings_a_plain_variable_into_the_exported_scope() -> void:
	await _stage({"capture_scope": WsrfStateNode.SCOPE_EXPORTED, "extra_properties": ["health"]})
	_check_left_alone(["age"])


func test_exclusions_reach_variables_and_typed_properties() -> void:
	var excluded := ["health", "visible", "Lamp:light_energy"]
	await _stage({"excluded_properties": excluded})
	_check_left_alone(excluded)


func test_a_bare_node_path_excludes_that_subtree() -> void:
	await _stage({"excluded_properties": ["Lamp:"]})
	_check_left_alone(["Lamp:process_physics_priority", "Lamp:light_energy", "Lamp/Halo:visible"])


func test_an_exclusion_reaches_any_stored_property() -> void:
	var excluded := ["health", "Lamp:process_physics_priority"]
	await _stage({"excluded_properties": excluded})
	_check_left_alone(excluded)


func test_stray_spaces_and_empty_entries_are_forgiven() -> void:
	await _stage(
		{
			"capture_scope": WsrfStateNode.SCOPE_EXPORTED,
			"extra_properties": [" age ", ""],
			"excluded_properties": [" Lamp : process_physics_priority ", " "]
		}
	)
	_check_left_alone(["health", "Lamp:process_physics_priority"])


func test_excluding_the_position_leaves_an_actor_where_it_is() -> void:
	await _stage({"excluded_properties": ["position"]})
	_goblin.position = Vector3.ONE
	rest_cleanly()
	check_eq(_goblin.position, Vector3.ONE)


func test_excluding_the_transform_leaves_an_actor_where_it_is() -> void:
	await _stage({"excluded_properties": ["transform"]})
	var moved := Transform3D(Basis(Vector3.UP, 1.0), Vector3.ONE)
	_goblin.transform = moved
	rest_cleanly()
	check_near(_goblin.transform, moved)


func test_a_change_to_what_is_excluded_is_no_reason_to_recreate() -> void:
	await _stage({"excluded_properties": ["health", "Lamp:"]})
	set_recreate(_goblin, WsrfResetPolicy.RECREATE_IF_CHANGED)
	_goblin.health = 1
	_lamp.get_node("Halo").free()
	check_eq(rest_cleanly().respawned, 0)


func test_a_misspelt_extra_property_is_named_with_the_nearest() -> void:
	expect_warning("process_physics_priorty")
	expect_warning("process_physics_priority")
	var listed := ["Lamp:process_physics_priorty", "process_priority"]
	await _stage({"capture_scope": WsrfStateNode.SCOPE_LISTED, "extra_properties": listed})
	_check_left_alone(_all_but(["process_priority"]))


func test_a_misspelt_exclusion_is_named_with_the_nearest() -> void:
	expect_warning("helth")
	expect_warning("health")
	await _stage({"excluded_properties": ["helth"]})
	_check_left_alone([])


func test_a_misspelt_node_path_is_named_with_the_nearest() -> void:
	expect_warning("Lmap")
	expect_warning("Lamp")
	await _stage({"excluded_properties": ["Lmap:"]})
	_check_left_alone([])


func _stage(exports: Dictionary) -> void:
	_goblin = Goblin.new()
	_lamp = add(_goblin, "Lamp", OmniLight3D.new())
	add(_lamp, "Halo")
	var state := state_of(place(_goblin))
	for export: String in exports:
		state.set(export, exports[export])
	await begin()


## Changes one property of each sort and rests. Exactly those in `expected` must keep the change.
func _check_left_alone(expected: Array) -> void:
	for path: String in CHANGES:
		_holder(path).set(path.split(":")[-1], CHANGES[path])
	check(rest().was_successful())
	for path: String in CHANGES:
		var kept: bool = _holder(path).get(path.split(":")[-1]) == CHANGES[path]
		check_eq(kept, path in expected, "%s is left alone" % path)


func _holder(path: String) -> Node:
	return _goblin.get_node(path.get_slice(":", 0)) if ":" in path else _goblin


func _all_but(paths: Array) -> Array:
	return CHANGES.keys().filter(func(path): return path not in paths)
