extends Node
## Runs one suite or one script, then quits. `cargo xtask test` starts it once per suite:
## [codeblock]
## godot --path tests -- --suite=res://suites/area/test_topic.gd [--filter=text] [--physics=jolt]
## godot --path tests -- [--timeout=seconds] --script=res://bench/bench.gd [its arguments]
## [/codeblock]
## `--turn-on=<setting>`, among any of these, sets a project setting before the autoloads start.

signal woke

const LogWatch := preload("log_watch.gd")
## Beside a suite, it has the `SETTINGS` that WSRF reads as the autoloads start.
const EARLY := "/early_settings.gd"
const DEFAULT_TIMEOUT := 60.0

var _log := LogWatch.new()
var _options := {}
var _script_args: Array[String] = []
var _passed := 0
var _failed := 0


func _init() -> void:
	for arg in OS.get_cmdline_user_args():
		if arg.begins_with("--turn-on="):
			ProjectSettings.set_setting(arg.trim_prefix("--turn-on="), true)
		elif arg.begins_with("--suite=") or arg.begins_with("--script="):
			_apply_early_settings(arg.get_slice("=", 1))
	# A load must not put the runner's own counts back.
	add_to_group(&"wsrf_ignore")


func _ready() -> void:
	# Otherwise a test that changes scene would free the runner.
	get_tree().current_scene = null
	_read_arguments()
	get_tree().process_frame.connect(woke.emit)
	if _options.get("physics") == "jolt":
		get_tree().physics_frame.connect(_wait_for_workers)
	await get_tree().process_frame
	OS.add_logger(_log)
	var code := 2
	if _options.has("script"):
		code = await _run_script(_options.script)
	elif _options.has("suite"):
		code = await _run_suite(_options.suite)
	else:
		printerr("Pass --suite=<path> or --script=<path> after --, or use `cargo xtask test`.")
	get_tree().quit(code)


func _exit_tree() -> void:
	OS.remove_logger(_log)


func _apply_early_settings(path: String) -> void:
	var file := path.get_base_dir() + EARLY
	var settings: Dictionary = load(file).SETTINGS if ResourceLoader.exists(file) else {}
	for setting: String in settings:
		ProjectSettings.set_setting(setting, settings[setting])


func _read_arguments() -> void:
	for arg in OS.get_cmdline_user_args():
		if _options.has("script"):
			_script_args.append(arg)
		else:
			var name_and_value := arg.trim_prefix("--").split("=", true, 1)
			_options[name_and_value[0]] = name_and_value[-1]


func _run_suite(path: String) -> int:
	# From here to the totals the runner judges the log; outside, whoever started it does.
	print("suite ", path)
	var script := _load_tests(path)
	var problems := _log.settle([])
	if script == null:
		problems.append("it does not load, or does not extend WsrfTest")
	elif _test_names(script).is_empty():
		problems.append("it has no test_* method")
	if _options.has("physics") and not _physics_engine().containsn(_options.physics):
		problems.append("asked for %s physics, got %s" % [_options.physics, _physics_engine()])

	if problems.is_empty():
		var filter: String = _options.get("filter", "")
		for test_name in _test_names(script):
			if not _can_run(script, test_name):
				print("skip ", test_name)
			elif filter.is_empty() or test_name.containsn(filter):
				_tally(test_name, await _run_test(script, test_name))
	else:
		_tally("(loading)", problems)
	await _wait_for_audio()
	print("%d passed, %d failed" % [_passed, _failed])
	return 1 if _failed > 0 else 0


func _can_run(script: GDScript, test_name: String) -> bool:
	var constants := script.get_script_constant_map()
	if constants.get("NEED_DESKTOP", []).any(test_name.match) and OS.has_feature("web"):
		return false
	if constants.get("NEED_DEPRECATED", []).any(test_name.match):
		# An engine that was built with `deprecated=no` lacks this class.
		return ClassDB.class_exists("SkeletonIK3D")
	return OS.has_feature("threads") or "thread" not in test_name.split("_")


func _run_test(script: GDScript, test_name: String) -> PackedStringArray:
	var test: WsrfTest = script.new()
	var residents := get_tree().root.get_children()
	var timeout: float = script.get_script_constant_map().get("TIMEOUT", DEFAULT_TIMEOUT)
	var outcome := await _call_within(Callable(test, test_name), timeout)
	await _clean_up(test, residents)
	var problems := _problems_of(test, outcome)
	if problems.is_empty() and test._check_count == 0:
		problems.append("it checks nothing")
	return problems


func _run_script(path: String) -> int:
	var script := _load_tests(path)
	var test: WsrfTest = script.new() if script else null
	if test == null or not test.has_method("run"):
		printerr("%s must extend WsrfTest and define run(args)." % path)
		return 2
	var timeout := float(_options.get("timeout", INF))
	var outcome := await _call_within(Callable(test, "run").bind(_script_args), timeout)
	var problems := _problems_of(test, outcome)
	if not problems.is_empty():
		_tally(path, problems)
		return 1
	return outcome.result if outcome.result is int else 0


## Null unless the script compiles and extends WsrfTest. Applies its `SETTINGS`.
func _load_tests(path: String) -> GDScript:
	var script := load(path) as GDScript
	if script == null or not script.can_instantiate():
		return null
	var base: Script = script
	while base != null and base != WsrfTest:
		base = base.get_base_script()
	if base == null:
		return null
	var settings: Dictionary = script.get_script_constant_map().get("SETTINGS", {})
	for setting: String in settings:
		ProjectSettings.set_setting(setting, settings[setting])
	return script


func _test_names(script: GDScript) -> PackedStringArray:
	var names := PackedStringArray()
	for method in script.get_script_method_list():
		if method.name.begins_with("test_") and method.name not in names:
			names.append(method.name)
	return names


## Holds `result` if the call came to its end in time.
func _call_within(body: Callable, timeout: float) -> Dictionary:
	var outcome := {}
	var deadline := Time.get_ticks_msec() + timeout * 1000.0
	_call_into(body, outcome)
	while outcome.is_empty() and Time.get_ticks_msec() < deadline:
		await woke
	return outcome


func _call_into(body: Callable, outcome: Dictionary) -> void:
	outcome.result = await body.call()
	# A test that has quit the game gets no further frame.
	woke.emit()


func _problems_of(test: WsrfTest, outcome: Dictionary) -> PackedStringArray:
	var problems := test._check_failures + _log.settle(test._expected_in_log)
	if outcome.is_empty():
		problems.append("it timed out, still awaiting something")
	return problems


func _tally(label: String, problems: PackedStringArray) -> void:
	if problems.is_empty():
		_passed += 1
		print("ok ", label)
	else:
		_failed += 1
		print("FAIL %s\n%s" % [label, "\n".join(problems).indent("    ")])


func _clean_up(test: WsrfTest, residents: Array[Node]) -> void:
	var tree := get_tree()
	tree.paused = false
	Engine.time_scale = 1.0
	WorldStateSubsystem.encryption_key = ""
	WorldStateSubsystem.requires_encryption = false
	for emitter: Object in [WorldStateSubsystem, tree, tree.root]:
		_disconnect_test(emitter, test)
	# Lets a queued reset or scene change happen now rather than in the next test.
	await tree.process_frame
	for node in tree.root.get_children():
		if node not in residents:
			node.queue_free()
	await tree.process_frame

	var report: WsrfResetReport = WorldStateSubsystem.clear_session()
	if report.is_pending():
		await tree.process_frame
	var containers := {}
	for id: String in WorldStateSubsystem.get_actor_ids():
		containers[WorldStateSubsystem.get_record_info(id).container_id] = true
	for container: String in containers:
		WorldStateSubsystem.forget_container(container)
	for id: String in WorldStateSubsystem.get_actor_ids():
		WorldStateSubsystem.unregister_actor(id)
	await tree.process_frame


## A lambda belongs to its script, so it would stay connected after the test is gone.
func _disconnect_test(emitter: Object, test: WsrfTest) -> void:
	for description in emitter.get_signal_list():
		for connection in emitter.get_signal_connection_list(description.name):
			var target := instance_from_id(connection.callable.get_object_id())
			if target == test or target is GDScript:
				emitter.disconnect(description.name, connection.callable)


## Jolt frees a job only once a worker thread has seen it, and frames that never wait for the clock
## can outrun those threads until it has none left.
func _wait_for_workers() -> void:
	WorkerThreadPool.wait_for_task_completion(WorkerThreadPool.add_task(func(): pass, true))


## The audio thread releases stopped sounds in real time, and one that it still holds at exit leaks.
## Once it has released a sound that stopped last, it has released those of the tests too.
func _wait_for_audio() -> void:
	# A playback points at its generator without keeping it alive, so this variable does.
	var generator := AudioStreamGenerator.new()
	var player := AudioStreamPlayer.new()
	player.stream = generator
	add_child(player)
	player.play()
	var playback := player.get_stream_playback().get_instance_id()
	player.free()
	while is_instance_id_valid(playback):
		OS.delay_msec(5)
		await get_tree().process_frame


func _physics_engine() -> String:
	return get_tree().root.world_3d.direct_space_state.get_class()
