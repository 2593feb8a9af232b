extends "fixtures/forgery_test.gd"
## A save with a right checksum still supplies no code, and reaches nothing outside the game.

const TRIPWIRE := FIXTURES + "tripwire.gd"
const PROP := FIXTURES + "prop.tscn"


func test_forging_by_the_documented_layout_gives_a_save_that_loads() -> void:
	await save_game()
	check(body_of(SaveFile.write(SaveFile.parse(genuine))) == body_of(genuine), "the same bytes")
	check_eq(import_around_forgery(with_value(token(TEXT, ["forged"]))).warnings, [])
	check_eq([gate.value, gate.get_meta("note")], ["forged", "forged"])
	import_around_forgery(with_value(shared(FOLDER + "red.tres")))
	check_eq([gate.value, gate.get_meta("note")], [load(FOLDER + "red.tres"), gate.value])
	import_around_forgery(with_scene(FOLDER + "fixture.tscn"))
	check(vault.has_node("Stain"))


func test_script_path_is_refused() -> void:
	await save_game()
	for path in [TRIPWIRE, TRIPWIRE + "\\", TRIPWIRE + "/."]:
		check_refused(with_value(shared(path)), "script")
		check_refused(with_scene(path), "script")


func test_path_outside_the_game_is_refused() -> void:
	await save_game()
	var detour := FOLDER + "red.tres::/../../../" + TRIPWIRE.trim_prefix("res://")
	for path in ["res://../red.tres", FOLDER + "../v1/red.tres", "user://red.tres", detour]:
		check_refused(with_value(shared(path)), path)
		check_refused(with_scene(path), path)


func test_uid_of_a_script_is_refused() -> void:
	await save_game()
	var uid := _uid_for(TRIPWIRE)
	check_refused(with_value(shared(FOLDER + "red.tres", uid)), "script")
	check_refused(with_scene(FOLDER + "fixture.tscn", uid), "script")
	ResourceUID.remove_id(uid)


func test_uid_of_a_file_outside_the_game_is_refused() -> void:
	await save_game()
	var uid := _uid_for("user://red.tres")
	check_refused(with_value(shared(FOLDER + "red.tres", uid)), "user://red.tres")
	ResourceUID.remove_id(uid)


func test_huge_length_is_refused() -> void:
	await save_game()
	for length in [1 << 28, (1 << 32) - 1, 1 << 62]:
		check_refused(SaveFile.seal(token(0, [length])), "damaged")
		check_refused(with_value(token(TEXT, [length])), "damaged")
		check_refused(with_value(token(ARRAY, [0, "", "", length])), "damaged")


func test_deep_nesting_is_refused() -> void:
	await save_game()
	for depth in [65, 100_000]:
		var opened := token(ARRAY, [0, "", "", 1]).hex_encode().repeat(depth).hex_decode()
		check_refused(with_value(opened + token(0)), "nested")


func test_scene_that_is_no_actor_is_never_instantiated() -> void:
	await save_game()
	var before := vault.get_child_count()
	for path in [PROP, FOLDER + "red.tres"]:
		check_refused(with_scene(path), path)
		await frames()
		check_eq(vault.get_child_count(), before)
		check_no_code_ran()


func test_script_is_never_written_as_a_property() -> void:
	await save_game()
	for value in [token(0), shared(PROP + "::Code"), _script_from_source()]:
		for property in ["script", ".:script", "stats:script"]:
			import_around_forgery(with_property(property, value))
			check(gate.stats is SaveV1Stats, "the script of the gate's resource")


func test_property_that_the_actor_does_not_capture_is_not_written() -> void:
	await save_game()
	for property in ["editor_description", "scene_file_path"]:
		var before: String = gate.get(property)
		import_around_forgery(with_property(property, token(TEXT, [PROP])))
		check_eq(gate.get(property), before, property)


func test_value_never_becomes_a_script_or_a_node() -> void:
	await save_game()
	for value in [
		shared(PROP + "::Code"),
		_script_from_source(),
		token(PRIVATE, ["Node", "", 0]),
		token(PRIVATE, ["Resource", "WsrfTest", 0]),
		token(PRIVATE, ["Resource", TRIPWIRE, 0]),
		token(PRIVATE, ["Resource", "", 1]) + token(TEXT, ["script"]) + _script_from_source(),
	]:
		import_around_forgery(with_value(value))
		for held in [gate.value, gate.get_meta("note", 0), gate.get_meta("_custom").get("note")]:
			var is_code: bool = held is Script or held is Node
			check(not (is_code or (held is Object and held.get_script())), str(held))


func test_element_type_never_loads_a_script_by_its_path() -> void:
	await save_game()
	import_around_forgery(with_value(token(ARRAY, [TYPE_OBJECT, "Node3D", TRIPWIRE, 0])))


## Comes last: a script's static initialiser runs only once.
func test_tripwires_do_trip() -> void:
	load(TRIPWIRE)
	check_eq(Engine.get_meta("tripwire", ""), "loaded")
	load(PROP).instantiate().free()
	check_eq(Engine.get_meta("tripwire", ""), "instantiated")
	Engine.remove_meta("tripwire")


func _uid_for(path: String) -> int:
	var uid := ResourceUID.create_id()
	ResourceUID.add_id(uid, path)
	return uid


func _script_from_source() -> PackedByteArray:
	var source := "static func _static_init(): Engine.set_meta('tripwire', 'compiled')"
	var property := token(TEXT, ["script/source"]) + token(TEXT, [source])
	return token(PRIVATE, ["GDScript", "", 1]) + property
