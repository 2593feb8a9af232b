extends "fixtures/save_test.gd"
## Which values survive a save, and in what form.

const Holder := preload("fixtures/holder.gd")
const RED := "res://suites/saves/fixtures/red.tres"

var _level: Node
var _holder: Node


func test_every_plain_type_survives_exactly() -> void:
	var basis := Basis(Vector3.UP, 0.3)
	var scalars := [null, true, -(1 << 62), 0.1, INF, "naïve [b]雪", &"name", ^"a/b:c"]
	var vectors := [Vector2(1, 2), Vector2i(1, 2), Vector3(1, 2, 3), Vector3i(1, 2, 3)]
	vectors += [Vector4(1, 2, 3, 4), Vector4i(1, 2, 3, 4), Color(0.1, 0.2, 3, 0.4)]
	var shapes := [Rect2(1, 2, 3, 4), Rect2i(1, 2, 3, 4), Plane(1, 2, 3, 4), Quaternion(basis)]
	shapes += [AABB(Vector3.ONE, Vector3.UP), basis, Transform2D(0.3, Vector2.ONE)]
	shapes += [Transform3D(basis, Vector3.ONE), Projection.create_perspective(70, 1, 0.1, 9)]
	var packed := [
		PackedByteArray([0, 255]),
		PackedInt32Array([-1]),
		PackedInt64Array([1 << 40]),
		PackedFloat32Array([0.1]),
		PackedFloat64Array([0.1]),
		PackedStringArray(["", "é"]),
		PackedVector2Array([Vector2.ONE]),
		PackedVector3Array([Vector3.ONE]),
		PackedVector4Array([Vector4.ONE]),
		PackedColorArray([Color.RED]),
	]
	var value := {"z": scalars, 2: vectors, Vector2i.ONE: {"shapes": shapes}, "a": packed}
	await _round_trip(value)
	check_eq(var_to_bytes(_holder.value), var_to_bytes(value), "as a variable")
	check_eq(var_to_bytes(_holder.get_meta("_custom")), var_to_bytes(value), "as custom state")


func test_typed_collections_keep_their_types() -> void:
	var list: Array[Vector2i] = [Vector2i.ONE]
	var table: Dictionary[StringName, float] = {&"a": 1.0}
	await _round_trip([list, table])
	check(_holder.value[0].is_same_typed(list) and _holder.value[1].is_same_typed(table))
	check_eq(_holder.value, [list, table])


func test_value_that_went_back_to_nothing_is_saved() -> void:
	await _open_holder(5)
	_holder.value = null
	await _save_and_restart(5)
	check_eq(_holder.value, null)


func test_shared_resource_is_found_again() -> void:
	await _round_trip(load(RED))
	check_eq(_holder.value, load(RED))
	check_eq(_holder.get_meta("_custom"), load(RED))


func test_built_in_resource_is_found_again_though_its_scene_was_unloaded() -> void:
	var workshop := build("machine")
	await _open_holder()
	_holder.value = workshop.get_node("Machine/Hum").stream
	var path: String = _holder.value.resource_path
	workshop.free()
	await _save_and_restart()
	check_has(path, "::")
	if check(_holder.value is AudioStreamWAV):
		check_eq(_holder.value.resource_path, path)


func test_private_resource_is_written_into_the_new_copy() -> void:
	var level := await open()
	level.get_node("Gate").tint.set_color(0, Color.RED)
	var save := world.export_persistent_snapshot()
	await quit_game(level)
	level = await open()
	var own: Gradient = level.get_node("Gate").tint
	import_ok(save)
	check_eq(level.get_node("Gate").tint, own)
	check_eq(own.get_color(0), Color.RED)


func test_resource_outside_the_project_is_a_warning_and_costs_only_itself() -> void:
	var path := fresh_path("skin.tres")
	ResourceSaver.save(StandardMaterial3D.new(), path)
	await _open_holder()
	_holder.value = load(path)
	_holder.position.y = 3
	expect_warning("skin.tres")
	await _save_and_restart()
	check_eq([_holder.value, _holder.position.y], [null, 3])


func test_resource_that_the_game_no_longer_ships_is_a_warning() -> void:
	await _open_holder()
	_holder.value = StandardMaterial3D.new()
	_holder.value.resource_path = "res://suites/saves/fixtures/withdrawn.tres"
	_holder.position.y = 3
	var report := await _save_and_restart()
	check_has(report.warnings, "withdrawn.tres")
	check_eq([_holder.value, _holder.position.y], [null, 3])


func test_node_reference_finds_the_node_of_the_next_run() -> void:
	await _open_holder()
	_holder.value = _level.get_node("WsrfLevel")
	await _save_and_restart()
	check_eq(_holder.value, _level.get_node("WsrfLevel"))


func test_deep_data_within_the_limit_survives() -> void:
	var value := _nested(50)
	await _round_trip(value)
	check_eq(_holder.value, value)


func test_variable_nested_beyond_the_limit_of_metadata_survives() -> void:
	await _open_holder()
	_holder.value = _nested(80)
	check_eq((await _save_and_restart()).warnings, [])
	check_eq(_holder.value, _nested(80))


func test_metadata_nested_beyond_the_limit_is_an_error_and_never_makes_an_unreadable_save() -> void:
	await _open_holder()
	_holder.set_meta("family_tree", _nested(80))
	expect_error("family_tree")
	var save := world.export_persistent_snapshot()
	_holder.remove_meta("family_tree")
	check(save.is_empty() or world.import_persistent_snapshot(save).was_successful())


func _nested(depth: int) -> Array:
	var value := []
	for level in depth:
		value = [value]
	return value


func _open_holder(authored: Variant = null) -> void:
	_level = make_level("vault")
	_holder = make_actor(_level, "Holder", Holder.new(), "chest")
	_holder.value = authored
	await enter(_level)


func _save_and_restart(authored: Variant = null) -> WsrfResetReport:
	var save := world.export_persistent_snapshot()
	await quit_game(_level)
	await _open_holder(authored)
	return import_ok(save)


func _round_trip(value: Variant) -> void:
	await _open_holder()
	_holder.value = value
	_holder.set_meta("_custom", value)
	check_eq((await _save_and_restart()).warnings, [])
