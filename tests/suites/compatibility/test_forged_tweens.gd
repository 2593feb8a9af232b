extends "fixtures/forgery_test.gd"
## An edited `@tween` entry can do only what a save may do anyway.

const WORKER := preload("res://suites/actions/fixtures/worker_2d.tscn")
const INTERVAL := 0
const CALLBACK := 1
const METHOD := 2
const PROPERTY := 3
const SUBTWEEN := 4
const SECOND := [0.0, 1.0, 0.0, 0.0]
const NO_TIME := [0.0, 0.0, 0.0, 0.0]

var _other: Node


func test_a_sound_forgery_plays() -> void:
	await _save()
	var steps := [[_write(_node(gate), "position:y", 9.0)], [_calls("count", [2])]]
	check_eq(_import(_record(_plan(steps))).warnings, [])
	await seconds(1.5)
	check_eq([gate.position.y, gate.steps], [9.0, 2])


func test_a_target_outside_the_actor_is_refused() -> void:
	await _save()
	await _check_part(_write(_node(_other), "position:y", 9.0), "another actor")
	await _check_part(_write(_node(gate), "owner:position:y", 9.0), "through a property")
	check_eq([_other.position.y, vault.position.y], [0.0, 0.0])


func test_a_text_is_refused() -> void:
	await _save()
	await _check_part(_write(_node(gate), "habit", "forged"), "a variable")
	await _check_part(_write(_node(gate), "scene_file_path", "res://forged.tscn"), "a property")
	await _check_part([METHOD, _doubles(SECOND), [_method("set_charge"), "a", "b"]], "a method")
	check_eq([gate.habit, gate.scene_file_path], ["", WORKER.resource_path])


func test_a_method_of_the_engine_is_refused() -> void:
	await _save()
	await _check_part(_calls("call", ["count"]), "call")
	await _check_part(_calls("set", ["steps", 5]), "set")
	await _check_part([METHOD, _doubles(SECOND), [_method("move_local_y"), 1.0, 2.0]], "stepped")
	var wait := _plan([[[INTERVAL, _doubles(SECOND), null]]])
	await _check_record(_record(wait, [_method("call", ["count"])]), "a listener")


func test_an_excluded_variable_is_refused() -> void:
	await _save()
	await _check_part(_write(_node(gate), "secret", 9.0), "as a target")
	_import(_record(_plan([[_calls("count", [0])]]), [], [[_node(gate), &"secret"]]))
	check_eq(gate.secret, 0.0)


func test_a_huge_count_of_particles_is_refused() -> void:
	await _save()
	var sparks := _node(gate, "Sparks")
	await _check_part(_write(sparks, "amount", 1_000_000), "at once")
	check_eq(gate.get_node("Sparks").amount, 8)


func test_a_relative_loop_cannot_pile_up_particles() -> void:
	await _save()
	var more := [_node(gate, "Sparks"), "amount", null, 4000, true]
	var lap := [[[PROPERTY, _doubles([0.0, 0.002, 0.0, 0.0]), more]]]
	check(not _import(_record(_plan([], lap, -1))).warnings.is_empty(), "a warning")
	await frames(3)
	check_eq(gate.get_node("Sparks").amount, 8)


func test_a_loop_of_no_duration_is_refused() -> void:
	await _save()
	var lap := [[_calls("count")]]
	await _check_record(_record(_plan([], lap, -1)), "endless")
	await _check_record(_record(_plan([], lap, 1_000_000)), "very long")
	await _check_record(_record(_plan([], [], -1)), "empty")
	await _check_part([SUBTWEEN, _doubles(NO_TIME), _plan([], lap, -1)], "in a subtween")


func test_a_loop_whose_only_duration_is_never_played_is_refused() -> void:
	await _save()
	var callback := [CALLBACK, _doubles(SECOND), _method("count")]
	await _check_record(_record(_plan([], [[callback]], 500)), "a callback has no duration")
	var unplayed := _plan([[_calls("count")]], [[[INTERVAL, _doubles(SECOND), null]]], 0)
	var lap := [[[SUBTWEEN, _doubles(NO_TIME), unplayed]]]
	await _check_record(_record(_plan([], lap, 500)), "a subtween has no laps")


func test_a_huge_speed_is_refused() -> void:
	await _save()
	var lap := [[[INTERVAL, _doubles(SECOND), null]], [_calls("count")]]
	for speed in [1e9, INF, NAN, -1.0]:
		await _check_record(_record(_plan([], lap, -1, speed)), str(speed))


func test_a_wrong_shape_is_refused() -> void:
	await _save()
	var nested := _plan([[_calls("count")]])
	for _depth in 9:
		nested = _plan([[[SUBTWEEN, _doubles(NO_TIME), nested]]])
	var records := {
		"no fields": [],
		"a number for a record": 7,
		"no plan": _record([]),
		"short settings": _record([_doubles([1.0]), [], []]),
		"a number for the steps": _record([_plan([])[0], 7, 7]),
		"nested too deep": _record(nested),
	}
	for what: String in records:
		await _check_record(records[what], what)
	var parts := {
		"a number for a part": 7,
		"an unknown kind": [99, _doubles(SECOND), null],
		"a negative time": [INTERVAL, _doubles([0.0, -1.0, 0.0, 0.0]), null],
		"a short property": [PROPERTY, _doubles(SECOND), [_node(gate)]],
		"no path": _write(_node(gate), "", 1.0),
		"an unknown path": _write(_node(gate), "nothing:here", 1.0),
		"another type": _write(_node(gate), "position", 1.0),
	}
	for what: String in parts:
		await _check_part(parts[what], what)


func _save() -> void:
	vault = make_level()
	for name in ["Gate", "Other"]:
		var worker := WORKER.instantiate()
		worker.name = name
		vault.add_child(worker)
		worker.owner = vault
		state_of(worker).reset_policy = load("res://addons/wsrf/presets/persistent.tres")
	await enter(vault)
	gate = vault.get_node("Gate")
	_other = vault.get_node("Other")
	gate.position.x = 1
	gate.call_wave()
	genuine = WorldStateSubsystem.export_persistent_snapshot()


func _import(record: Variant) -> WsrfResetReport:
	var body := SaveFile.parse(genuine)
	for entry: Dictionary in record_of(body, gate).state:
		if body.addresses[entry.address].property == "@tween":
			entry.value = _bytes([null, record])
	gate.position.x = 2
	var report := WorldStateSubsystem.import_persistent_snapshot(SaveFile.write(body))
	check_eq(gate.position.x, 1.0, "the rest is imported")
	return report


func _check_record(record: Variant, what: String) -> void:
	check(not _import(record).warnings.is_empty(), what + " gives a warning")
	await seconds(1.2)
	check_eq([gate.steps, gate.position.y, gate.secret], [0, 0.0, 0.0], what)


func _check_part(part: Variant, what: String) -> void:
	await _check_record(_record(_plan([[part]])), what)


func _record(plan: Array, listeners := [], holders := []) -> Array:
	return [_node(gate), plan, listeners, holders]


func _plan(steps: Array, lap := [], laps := 0, speed := 1.0) -> Array:
	return [_doubles([speed, 1.0, 0.0, 0.0, 1.0, laps, 0.0]), steps, lap]


func _write(target: PackedByteArray, path: String, value: Variant) -> Array:
	return [PROPERTY, _doubles(SECOND), [target, path, null, value, false]]


func _calls(method: String, arguments := []) -> Array:
	return [CALLBACK, _doubles(NO_TIME), _method(method, arguments)]


func _method(method: String, arguments := []) -> PackedByteArray:
	var bytes := token(32, [method, arguments.size(), 0]) + _node(gate)
	for argument: Variant in arguments:
		bytes += _bytes(argument)
	return bytes


func _node(actor: Node, path := ".") -> PackedByteArray:
	var id := id_of(actor).replace("-", "").hex_decode()
	return token(31, [0]) + id + SaveFile.bytes_of(path, "text")


func _doubles(numbers: Array) -> PackedByteArray:
	return token(23, [4]) + SaveFile.bytes_of(PackedFloat64Array(numbers).to_byte_array(), "bytes")


## Bytes stand for themselves.
func _bytes(value: Variant) -> PackedByteArray:
	var bytes := token(0)
	match typeof(value):
		TYPE_PACKED_BYTE_ARRAY:
			bytes = value
		TYPE_BOOL:
			bytes = token(1, [int(value)])
		TYPE_INT:
			bytes = token(2, [SaveFile.zigzag(value)])
		TYPE_FLOAT:
			bytes = token(3) + PackedFloat64Array([value]).to_byte_array()
		TYPE_STRING:
			bytes = token(TEXT, [value])
		TYPE_STRING_NAME:
			bytes = token(5, [String(value)])
		TYPE_ARRAY:
			bytes = token(ARRAY, [0, "", "", value.size()])
			for item: Variant in value:
				bytes += _bytes(item)
	return bytes
