extends RefCounted
## Starts this binary and project again, to run one script.

const TIMEOUT_SECONDS := 120


static func start(script_path: String, args: Array) -> int:
	return OS.create_process(_program(), _arguments(script_path, args))


## Pipes rather than `OS.execute`, which passes arguments through a shell and cannot time out.
static func run(script_path: String, args: Array) -> Dictionary:
	if OS.has_feature("web"):
		var call := "host.runChild(FS, %s)" % JSON.stringify(_arguments(script_path, args))
		var result: Dictionary = JSON.parse_string(JavaScriptBridge.eval(call))
		return {"exit_code": int(result.exit_code), "output": result.output}
	var child := OS.execute_with_pipe(_program(), _arguments(script_path, args), false)
	if child.is_empty():
		return {"exit_code": -1, "output": "the process did not start"}
	var deadline := Time.get_ticks_msec() + (TIMEOUT_SECONDS + 10) * 1000
	var printed := PackedByteArray()
	var logged := PackedByteArray()
	var running := true
	while running and Time.get_ticks_msec() < deadline:
		OS.delay_msec(5)
		running = OS.is_process_running(child.pid)
		_drain(child.stdio, printed)
		_drain(child.stderr, logged)
	var output := printed.get_string_from_utf8() + logged.get_string_from_utf8()
	if running:
		OS.kill(child.pid)
		return {"exit_code": -1, "output": output + "\nthe process hung and was ended"}
	return {"exit_code": OS.get_process_exit_code(child.pid), "output": output}


static func _drain(pipe: FileAccess, into: PackedByteArray) -> void:
	var chunk := pipe.get_buffer(4096)
	while not chunk.is_empty():
		into.append_array(chunk)
		chunk = pipe.get_buffer(4096)


## A game for another processor cannot start itself without its emulator.
static func _program() -> String:
	var emulator := OS.get_environment("WSRF_TEST_EMULATOR")
	return emulator if emulator else OS.get_executable_path()


static func _arguments(script_path: String, args: Array) -> PackedStringArray:
	var all := PackedStringArray(["--headless", "--no-header", "--fixed-fps", "60"])
	if _program() != OS.get_executable_path():
		all.insert(0, OS.get_executable_path())
	if OS.has_feature("editor"):
		all.append_array(["--path", ProjectSettings.globalize_path("res://")])
	all.append_array(["--", "--timeout=%d" % TIMEOUT_SECONDS, "--script=" + script_path])
	for arg: Variant in args:
		all.append(str(arg))
	return all
