extends "fixtures/save_test.gd"
## An old save meets a level that its authors have changed since.

const DoorV1 := preload("fixtures/door_v1.gd")
const DoorV2 := preload("fixtures/door_v2.gd")

var _level: Node
var _door: Node3D


func test_door_that_was_only_unlocked_is_unlocked_in_its_new_place() -> void:
	var save := await _old_save()
	_build().position.x = 50
	check_eq((await _load(save)).warnings, [])
	check_eq([_door.locked, _door.position.x], [false, 50])


func test_moved_door_is_in_its_new_place_when_the_save_is_loaded_first() -> void:
	import_ok(await _old_save())
	_build().position.x = 50
	await enter(_level)
	check_eq([_door.locked, _door.position.x], [false, 50])


func test_door_that_the_player_moved_stays_where_it_was_put() -> void:
	var save := await _old_save({"position": Vector3(7, 0, 0)})
	_build().position.x = 50
	await _load(save)
	check_eq(_door.position.x, 7)


func test_later_save_still_stores_only_the_players_changes() -> void:
	var save := await _old_save()
	_build().position.x = 50
	await _load(save)
	save = await _save_and_quit()
	_build().position.x = 60
	await _load(save)
	check_eq([_door.locked, _door.position.x], [false, 60])


func test_renamed_component_is_a_warning_that_names_it() -> void:
	var save := await _old_save()
	_build().get_node("Handle").name = "Knob"
	check_has((await _load(save)).warnings, "Handle")
	check_eq([_door.locked, _door.get_node("Knob").visible], [false, true])


func test_warning_goes_to_the_log_when_the_level_loads_after_the_save() -> void:
	import_ok(await _old_save())
	_build().get_node("Handle").name = "Knob"
	expect_warning("Handle")
	await enter(_level)
	check(not _door.locked)


func test_component_of_another_class_gets_no_state() -> void:
	var save := await _old_save()
	_build(DoorV1, MeshInstance3D.new())
	check_has((await _load(save)).warnings, "Handle")
	check_eq([_door.locked, _door.get_node("Handle").visible], [false, true])


func test_new_component_and_new_actor_are_left_as_authored() -> void:
	var save := await _old_save()
	var bell := Node3D.new()
	bell.position.y = 2
	_build().add_child(bell)
	bell.owner = _level
	var key := make_actor(_level, "Key", Node3D.new(), "unique_pickup")
	check_eq((await _load(save)).warnings, [])
	await frames()
	check_eq([bell.get_parent(), bell.position.y, key.get_parent()], [_door, 2, _level])


func test_deleted_actor_is_not_made_up_and_its_record_is_passed_on() -> void:
	var save := await _old_save()
	_build().free()
	await _load(save)
	rest()
	await frames()
	check_eq(_level.get_child_count(), 1)
	save = await _save_and_quit()
	_build()
	await _load(save)
	check(not _door.locked, "an update that brings it back finds its state")


func test_variable_that_changed_type_is_a_warning_that_names_it() -> void:
	var save := await _old_save({"code": 1234})
	_build(DoorV2)
	check_has((await _load(save)).warnings, "code")
	check_eq([_door.locked, _door.code], [false, Vector2.ONE])


func test_array_that_changed_its_element_type_is_a_warning_that_names_it() -> void:
	var save := await _old_save({"keys": Array([1, 2], TYPE_INT, "", null)})
	_build(DoorV2)
	check_has((await _load(save)).warnings, "keys")
	check_eq([_door.locked, _door.keys], [false, ["master"]])


func test_removed_variable_costs_only_itself() -> void:
	var save := await _old_save({"creaks": true})
	_build(DoorV2)
	await _load(save)
	check_eq([_door.locked, _door.colour], [false, "green"])


func test_property_that_is_now_excluded_is_not_written() -> void:
	var save := await _old_save({"code": 1234})
	state_of(_build()).excluded_properties = PackedStringArray(["code"])
	await _load(save)
	check_eq([_door.locked, _door.code], [false, 0])


func test_authored_mode_wins_with_a_warning() -> void:
	var save := await _old_save()
	state_of(_build()).reset_policy = null
	var report := await _load(save)
	check_has(report.warnings, "Door")
	check_has(report.warnings, "Resettable")
	check_eq(info(id_of(_door)).persistence_mode, WsrfResetPolicy.MODE_RESETTABLE)
	rest()
	check(_door.locked)


func test_consumed_actor_that_is_now_resettable_can_return() -> void:
	state_of(_build()).reset_policy = load("res://addons/wsrf/presets/chest.tres")
	await enter(_level)
	await close(_door)
	import_ok(await _save_and_quit())
	state_of(_build()).reset_policy = null
	expect_warning("Door")
	await enter(_level)
	rest()
	check(_level.has_node("Door"))


func test_runtime_actor_whose_parent_is_gone_is_not_put_in_a_guessed_place() -> void:
	_build()
	await enter(_level)
	var id := id_of(spawn(_door.get_node("Handle"), "lasting"))
	var save := await _save_and_quit()
	_build().get_node("Handle").name = "Knob"
	await enter(_level)
	expect_error("Handle")
	check_eq(world.import_persistent_snapshot(save).failed, 1)
	check_eq(nodes_of(id), [])


func test_payload_outlives_a_release_without_its_capturer() -> void:
	_check_releases("without_capturer")


func test_payload_outlives_a_release_that_declines_its_version() -> void:
	_check_releases("with_a_capturer_that_declines")


func test_payload_outlives_a_release_that_disables_its_built_in_capturer() -> void:
	_check_releases("with_lights_disabled")


func _check_releases(between: String) -> void:
	var path := fresh_path()
	for release in ["first", between, "with_everything_back"]:
		check_child("capturer_run.gd", [release, path])


func _build(script: GDScript = DoorV1, handle: Node3D = Node3D.new()) -> Node3D:
	_level = make_level("castle")
	_door = script.new()
	handle.name = "Handle"
	_door.add_child(handle)
	return make_actor(_level, "Door", _door, "shortcut")


## The player unlocked the door, hid its handle, and made `changes`.
func _old_save(changes := {}) -> PackedByteArray:
	_build()
	await enter(_level)
	_door.locked = false
	_door.get_node("Handle").visible = false
	for property: String in changes:
		_door.set(property, changes[property])
	return await _save_and_quit()


func _save_and_quit() -> PackedByteArray:
	var save := world.export_persistent_snapshot()
	await quit_game(_level)
	return save


func _load(save: PackedByteArray) -> WsrfResetReport:
	await enter(_level)
	return import_ok(save)
