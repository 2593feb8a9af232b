@tool
extends RefCounted
## Runs the game without a window in another process, which has an empty `user://` of its own.

## Tells how much of its job the process has done, from 0 to 1.
signal progressed(share: float)

const Job := preload("job.gd")

const SCRIPT := "res://addons/wsrf/check/game/session.gd"
## The variable from which Godot derives `user://`, where that is not XDG_DATA_HOME.
const HOME_VARIABLES: Dictionary[String, String] = {"Windows": "APPDATA", "macOS": "HOME"}
## A game that has not got any further in this much real time has hung.
const PATIENCE_MSEC := 180_000
const KEPT_BYTES := 2000

## Why the last run left no notes.
var failure := ""

var _pid := -1
var _printed := PackedByteArray()


## Returns the notes that the process wrote, or none if it failed.
func run(job: Job) -> Dictionary:
	var child := _start(job)
	if child.is_empty():
		failure = "Godot could not be started from %s." % OS.get_executable_path()
		return {}
	_pid = child.pid
	_printed.clear()
	failure = "The game quit or crashed. If an action quits it, name the actions to press."
	var share := 0.0
	var deadline := Time.get_ticks_msec() + PATIENCE_MSEC
	var is_running := true
	while is_running:
		await (Engine.get_main_loop() as SceneTree).process_frame
		is_running = _pid >= 0 and OS.is_process_running(_pid)
		_drain(child.stdio)
		_drain(child.stderr)
		if job.read_progress() > share:
			share = job.read_progress()
			deadline = Time.get_ticks_msec() + PATIENCE_MSEC
			progressed.emit(share)
		elif is_running and Time.get_ticks_msec() > deadline:
			failure = "The game hung, and was ended."
			stop()
	_pid = -1
	return job.read_notes()


func stop() -> void:
	if _pid >= 0:
		OS.kill(_pid)
		_pid = -1


## The end of what the last process printed.
func output() -> String:
	# The first line may be cut in the middle of a character.
	var start := _printed.find(10) + 1 if _printed.size() == KEPT_BYTES else 0
	return _printed.slice(start).get_string_from_utf8().strip_edges()


## A process gets its parent's environment, so this one's is changed for a moment.
func _start(job: Job) -> Dictionary:
	job.write()
	var variables: Dictionary[String, String] = {
		Job.VARIABLE: job.folder,
		HOME_VARIABLES.get(OS.get_name(), "XDG_DATA_HOME"): job.folder.path_join("home"),
	}
	var before: Dictionary[String, String] = {}
	for name in variables:
		if OS.has_environment(name):
			before[name] = OS.get_environment(name)
		OS.set_environment(name, variables[name])
	var arguments: PackedStringArray = ["--headless", "--no-header", "--script", SCRIPT]
	arguments.append_array(["--path", ProjectSettings.globalize_path("res://")])
	# With one physics step in each frame, two processes cannot be out of step.
	var rate: int = ProjectSettings.get_setting("physics/common/physics_ticks_per_second")
	arguments.append_array(["--fixed-fps", str(rate)])
	var child := OS.execute_with_pipe(OS.get_executable_path(), arguments, false)
	for name in variables:
		if name in before:
			OS.set_environment(name, before[name])
		else:
			OS.unset_environment(name)
	return child


## A process stops when its pipe is full, so the pipes are read even if nobody wants the text.
func _drain(pipe: FileAccess) -> void:
	var chunk := pipe.get_buffer(1 << 16)
	while not chunk.is_empty():
		_printed = (_printed + chunk).slice(-KEPT_BYTES)
		chunk = pipe.get_buffer(1 << 16)
