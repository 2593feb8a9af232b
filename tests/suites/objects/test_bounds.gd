extends "res://suites/compatibility/fixtures/forgery_test.gd"
## A small save cannot ask for much memory, many warnings or objects that the game did not declare.

const INT := 2
const STRING_NAME := 5
const OBJECT := 30
const NODE := 31
const CALLABLE := 32
const DOUBLES := 34


func test_entries_that_fit_nothing_give_a_bounded_number_of_warnings() -> void:
	await save_game()
	var body := SaveFile.parse(genuine)
	var state: Array = record_of(body, gate).state
	for number in 300:
		var address: Dictionary = body.addresses[state[0].address]
		for _repeat in 3:
			state.append({"address": body.addresses.size(), "value": token(0)})
		body.addresses.append(address.merged({"property": "unknown%d" % number}, true))
	var warnings := import_around_forgery(SaveFile.write(body)).warnings
	check_eq(warnings.size(), 21)
	check_has(warnings, "280 more")


func test_a_huge_particle_amount_is_left_out() -> void:
	await save_game()
	var sparks := vault.get_node("Machine/Sparks")
	var authored: int = sparks.amount
	sparks.amount = 77
	var body := SaveFile.parse(WorldStateSubsystem.export_persistent_snapshot(true))
	for entry: Dictionary in record_of(body, vault.get_node("Machine")).state:
		if body.addresses[entry.address].property == "amount":
			entry.value = token(INT, [SaveFile.zigzag(2_000_000_000)])
	check_has(
		WorldStateSubsystem.import_persistent_snapshot(SaveFile.write(body)).warnings, "amount"
	)
	check_eq(sparks.amount, authored)


func test_a_huge_count_in_a_resource_is_left_out() -> void:
	await save_game()
	for row in [["Curve3D", "point_count", 1 << 30], ["SphereMesh", "rings", 100_000]]:
		var field := token(STRING_NAME, [row[1]]) + token(INT, [SaveFile.zigzag(row[2])])
		var report := import_around_forgery(with_value(token(PRIVATE, [row[0], "", 1]) + field))
		check_has(report.warnings, "too much memory")
		check(gate.value.get(row[1]) < 100, row[1])
		gate.remember({})


func test_only_declared_classes_are_made() -> void:
	await save_game()
	for row in [
		["RefCounted", "res://suites/objects/elsewhere/stranger.gd"],
		["RefCounted", FIXTURES + "tripwire.gd"],
		["TCPServer", ""],
		["Node", ""],
		["Expression", ""],
	]:
		var body := SaveFile.parse(with_value(token(OBJECT, [7])))
		var object := {"name": 7, "is_baseline": 0, "source": 0, "game_version": 0}
		object.value = token(PRIVATE, row + [0])
		body.objects.append(object.merged({"actor": record_of(body, gate).id}))
		check_has(import_around_forgery(SaveFile.write(body)).warnings, "cannot be made")
		check_eq(gate.value, null, str(row))


func test_a_save_cannot_name_a_method_that_runs_anything() -> void:
	await save_game()
	var target := (
		token(NODE, [0]) + id_of(gate).replace("-", "").hex_decode() + token(1) + token(46)
	)
	import_around_forgery(with_value(token(CALLABLE, ["remember", 0, 0]) + target))
	check_eq(gate.value, gate.remember)
	gate.value = null
	import_around_forgery(with_value(token(CALLABLE, ["set_script", 0, 0]) + target))
	check_eq(gate.value, null)


func test_numbers_of_a_double_precision_build_are_read() -> void:
	await save_game()
	var numbers := PackedFloat64Array([1, 2, 3, 4, 5, 6]).to_byte_array()
	import_around_forgery(with_value(token(DOUBLES, [7, 48]) + numbers))
	check_eq(gate.value, AABB(Vector3(1, 2, 3), Vector3(4, 5, 6)))
	import_around_forgery(with_value(token(DOUBLES, [12, 48]) + numbers))
	check_eq(gate.value, PackedVector3Array([Vector3(1, 2, 3), Vector3(4, 5, 6)]))


func test_a_state_that_is_too_big_is_refused_before_it_fills_the_memory() -> void:
	await save_game()
	var block := PackedByteArray()
	block.resize(32 << 20)
	gate.value = range(10_000).map(func(_index): return block)
	expect_error("256 MiB")
	check(WorldStateSubsystem.export_persistent_snapshot().is_empty())


func test_custom_state_past_the_nesting_limit_fails_the_save() -> void:
	await save_game()
	var deep: Variant = 1
	for _level in 64:
		deep = [deep]
	gate.remember({"deep": deep, "gold": 5})
	expect_error("deep")
	check_eq(WorldStateSubsystem.export_persistent_snapshot().size(), 0)
	gate.remember({"deep": deep[0], "gold": 5})
	var bytes := WorldStateSubsystem.export_persistent_snapshot()
	gate.remember({})
	WorldStateSubsystem.import_persistent_snapshot(bytes)
	check_eq(str(gate.get_meta("_custom")), str({"deep": deep[0], "gold": 5}))
