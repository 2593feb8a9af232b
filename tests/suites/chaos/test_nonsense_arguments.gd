extends "fixtures/chaos_test.gd"
## Every public method and property gets null, freed and nonsense values.
##
## Members come from ClassDB, so a new one is covered without being listed.

const FOLDER := "user://nonsense/"

var _level: Node
var _stray: Node


func test_subsystem_survives_any_argument() -> void:
	await _begin()
	var calls := await _call_every_method("WsrfSubsystem", func(): return world)
	check(calls > 500, "%d calls" % calls)
	await _end()


func test_state_node_survives_any_argument_in_and_out_of_the_tree() -> void:
	await _begin()
	var loose := WsrfStateNode.new()
	for target in [func(): return loose, func(): return state_of(_level.get_node("Rat"))]:
		check(await _call_every_method("WsrfStateNode", target) > 50)
	loose.free()
	await _end()


func test_requests_and_options_survive_any_field() -> void:
	await _begin()
	for value in _nonsense():
		for field in _fields("WsrfResetRequest"):
			var request := _sensible({"class_name": "WsrfResetRequest"}) as WsrfResetRequest
			request.set(field, value)
			world.explain_reset(id_at(_level, "Rat"), request)
			var report := world.request_reset(request)
			if request.frame_budget_ms > 0 and report.is_pending():
				await report.completed
				# A request from within that signal would be queued.
				await frames()
			check(not report.is_pending(), field)
		for field in _fields("WsrfRegistrationOptions"):
			var options := WsrfRegistrationOptions.new()
			options.set(field, value)
			world.register_actor(spawn(_level, "mob"), options)
	await _end()


func test_save_options_and_histories_survive_any_field() -> void:
	await _begin()
	for value in _nonsense():
		for field in _fields("WsrfSaveOptions"):
			var options := WsrfSaveOptions.new()
			options.set(field, value)
			var report := world.save_game("user://options.save", options)
			await report.wait()
			check(report.error in [OK, ERR_INVALID_PARAMETER], field)
		var history := WsrfHistory.new()
		history.set("max_steps", value)
		history.record()
		check(history.undo(), "a history keeps at least one step")
	await _end()


func test_actors_and_levels_survive_any_setting() -> void:
	await _begin()
	for value in _nonsense():
		var level := make_level()
		level.get_node("WsrfLevel").set("instance_key", value)
		for field in _fields("WsrfStateNode"):
			state_of(make_actor(level, field)).set(field, value)
		for field in _fields("WsrfResetPolicy"):
			state_of(make_actor(level, field)).reset_policy = policy({field: value})
		for key in ["wsrf_id", "wsrf_regions"]:
			make_actor(level, key).set_meta(key, value)
		await enter(level)
		check(rest().was_executed)
		var save := world.export_persistent_snapshot(true)
		check(world.import_persistent_snapshot(save).was_executed)
		await close(level)
	await _end()


func _begin() -> void:
	allow_complaints()
	_stray = Node.new()
	_level = await open()


func _end() -> void:
	_stray.free()
	await check_unharmed()


## Each argument in turn gets each value, while the others make sense. Returns the number of calls.
func _call_every_method(type: String, target: Callable) -> int:
	var calls := 0
	for method in ClassDB.class_get_method_list(type, true):
		if method.args.is_empty():
			target.call().call(method.name)
		for index: int in method.args.size():
			for value in _nonsense():
				var args: Array = method.args.map(_sensible)
				var is_path: bool = method.args[index].name == "path"
				args[index] = _in_scratch_folder(value) if is_path else value
				target.call().callv(method.name, args)
				calls += 1
			await _renew_level()
	return calls


func _renew_level() -> void:
	var container := world.get_container_id(_level)
	await close(_level)
	world.forget_container(container)
	_level = await open()


func _sensible(argument: Dictionary) -> Variant:
	if argument.class_name == "WsrfResetRequest":
		var request := WsrfResetRequest.new()
		request.reason = WsrfTags.REST
		return request
	var by_name := {
		"region": "Dungeon",
		"reason": WsrfTags.REST,
		"stable_id": id_at(_level, "Rat"),
		"actor": _level.get_node("Rat"),
		"context_node": _level,
		"offset": Vector3.ONE,
		"path": FOLDER + "slot.save",
	}
	return by_name.get(argument.name, type_convert(null, argument.type))


func _in_scratch_folder(value: Variant) -> Variant:
	var is_text := typeof(value) in [TYPE_STRING, TYPE_STRING_NAME, TYPE_NODE_PATH]
	return FOLDER + str(value) if is_text else value


func _fields(type: String) -> Array:
	return ClassDB.class_get_property_list(type, true).map(func(property): return property.name)


func _nonsense() -> Array:
	var freed := Node.new()
	var objects := [null, freed, _stray, RefCounted.new(), Resource.new(), WsrfResetRequest.new()]
	objects += [WsrfCapturerProvider.new(), [freed], {"key": freed}, Callable(), Signal(), RID()]
	freed.free()
	var numbers := [true, -1, 99, 1 << 62, NAN, Vector3(NAN, INF, 0), Vector2.INF, Color.RED]
	var texts := ["", " ", ".", "A..B", "%s {0} [b]\n雪", "x".repeat(5000), &"name", ^"a/b:c"]
	var lists := [[], [null, 1, "", [[]]], PackedStringArray(["", ":", "::", "A..B"])]
	lists += [
		Array([1], TYPE_INT, &"", null), Dictionary({}, TYPE_INT, &"", null, TYPE_INT, &"", null)
	]
	return objects + numbers + texts + lists + [PackedByteArray([1, 2, 3])]
