extends SceneTree
## The main loop of a game that is being checked. It plays and saves, or it continues that save.
## Then it watches how the game goes on, and writes its notes.

signal flushed

const GameLog := preload("game_log.gd")
const Job := preload("../job.gd")
const Options := preload("../options.gd")
const Portrait := preload("portrait.gd")
const RandomInput := preload("random_input.gd")

const AUTOLOAD := "WorldStateSubsystem"
const START_SECONDS := 0.5
const WATCHED_SECONDS := 2.0
## The loaded game may be this many frames early or late, which no player would notice.
const SLACK_FRAMES := 2
## How long a chain of deferred calls is waited for.
const DEFERRED_GENERATIONS := 8

var _job := Job.new(OS.get_environment(Job.VARIABLE))
var _log := GameLog.new()
var _world: WsrfSubsystem
var _frame_seed := 0


func _init() -> void:
	_job.read()
	OS.add_logger(_log)
	# A game that is started again rolls other numbers as it sets itself up.
	_reseed(hash([_job.dice, _job.seconds]))
	physics_frame.connect(_on_physics_frame)


func _initialize() -> void:
	_world = root.get_node_or_null(AUTOLOAD)
	var notes := await _run()
	notes.merge({"errors": _log.script_errors(), "warnings": _log.warnings()})
	_job.write_notes(notes)
	OS.remove_logger(_log)
	quit()


func _run() -> Dictionary:
	if _world == null:
		return {
			"failure": "The autoload %s is missing. Open the project once to add it." % AUTOLOAD
		}
	var scene := load(_job.scene) as PackedScene
	if scene == null or not scene.can_instantiate():
		return {"failure": "%s could not be loaded. Check that it runs." % _job.scene}
	# A title screen waits for a click, and may pause the game. So an empty scene stands in for it.
	var is_main := _job.scene == Options.main_scene()
	var first := scene.instantiate() if is_main else Node.new()
	first.tree_entered.connect(set_current_scene.bind(first), CONNECT_ONE_SHOT)
	root.add_child(first)
	await _frames(_frames_in(START_SECONDS))
	if _job.seconds == 0.0:
		return await _continue()
	if not is_main:
		change_scene_to_packed(scene)
	await _frames(_frames_in(START_SECONDS))
	var before := Portrait.new(self, _world).draw()
	await _play()
	if paused:
		return {"is_paused": true}
	var notes := await _save()
	return notes.merged({"is_unchanged": notes.get("now", {}) == before})


## A save from a pause menu is meant to load otherwise, so a paused game gets time to go on.
func _play() -> void:
	var input := RandomInput.new(_job.actions, _job.dice)
	var end := Engine.get_process_frames() + _frames_in(_job.seconds)
	var last_end := end + _frames_in(_job.seconds)
	while Engine.get_process_frames() < (last_end if paused or not current_scene else end):
		input.choose()
		await _frames(_frames_in(RandomInput.SECONDS_PER_CHOICE))
	# The loaded game has no key held, so this one must hear that they are all up.
	input.release_all()
	await _frames(SLACK_FRAMES + 1)


func _save() -> Dictionary:
	var options := WsrfSaveOptions.new()
	# Only without a wait is it known which moment the save holds.
	options.max_wait = 0.0
	var scene := current_scene.scene_file_path if current_scene else ""
	var report := _world.save_game(_job.save, options)
	var notes := await _watch()
	await report.wait()
	if report.error != OK:
		return {"failure": "The save failed: %s." % error_string(report.error)}
	_log.add_warnings(report.warnings)
	return notes.merged({"is_paused": false, "scene": scene})


func _continue() -> Dictionary:
	_log.forget_script_errors()
	var report: WsrfResetReport = await _world.continue_game(_job.save).wait()
	if not report.was_executed:
		return {"failure": "The load was refused. " + " ".join(report.errors)}
	_log.add_warnings(report.errors + report.warnings)
	return await _watch()


func _watch() -> Dictionary:
	await _deferred_calls()
	var portrait := Portrait.new(self, _world)
	var notes := {"now": portrait.draw(), "later": [], "abouts": portrait.abouts}
	_reseed(hash([_job.luck]))
	await _frames(_frames_in(WATCHED_SECONDS) - SLACK_FRAMES - 1)
	for sample in 2 * SLACK_FRAMES + 1:
		await _frames(1)
		notes.later.append(portrait.draw())
	return notes


## The random numbers start anew in each frame. That undoes a game's `randomize()`, and one more
## roll in a frame does not change all later ones.
func _on_physics_frame() -> void:
	_reseed(_frame_seed + 1)
	var planned := _frames_in(2.0 * START_SECONDS + _job.seconds + WATCHED_SECONDS)
	if Engine.get_process_frames() % 10 == 0:
		_job.write_progress(minf(float(Engine.get_process_frames()) / planned, 1.0))


func _reseed(value: int) -> void:
	_frame_seed = value
	seed(hash(value))


func _frames_in(seconds: float) -> int:
	return ceili(seconds * Engine.physics_ticks_per_second)


## Resumes at the very end of a frame, when its timers, tweens and deferred calls have run.
func _frames(count: int) -> void:
	for frame in count:
		await process_frame
	await create_timer(0.0).timeout
	await _deferred_calls()


func _deferred_calls() -> void:
	for generation in DEFERRED_GENERATIONS:
		flushed.emit.call_deferred()
		await flushed
