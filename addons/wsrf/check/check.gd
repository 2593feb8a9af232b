@tool
extends RefCounted
## Check Saving: plays a scene, saves, continues in a second process, and finds what then differs.

## Tells what is being done, and how much of the whole check is done, from 0 to 1.
signal progressed(step: String, share: float)

const Findings := preload("findings.gd")
const GameProcess := preload("game_process.gd")
const Job := preload("job.gd")
const Options := preload("options.gd")
const Tools := preload("../editor/tools.gd")

## How often a save is continued again with other random numbers, to learn what chance decides.
const RETRIES := 2

## Why the check did not finish. Empty if it did.
var failure := ""
## The end of what the game printed, if that may explain the failure.
var output := ""
var findings: Findings
## What is worth knowing but is no difference, such as the warnings of a save.
var remarks: Array[String] = []

var _options: Options
var _process := GameProcess.new()
var _folder := ""
var _jobs := 0
var _round := 0
var _loads := 0


func _init(options: Options) -> void:
	_options = options
	findings = Findings.new(options.ignored)


func run() -> void:
	# Godot deletes this folder when the function ends.
	var temporary := DirAccess.create_temp("wsrf-check")
	if temporary == null:
		failure = "No folder could be made in %s." % OS.get_temp_dir()
		return
	_folder = temporary.get_current_dir()
	while _round < _options.rounds and not failure:
		_round += 1
		await _play_round()
	if _loads == 0 and not failure:
		failure = (
			"The game was paused in each round. Leave out the action that pauses it, or play for"
			+ " more seconds if an intro does."
		)


func stop() -> void:
	failure = "The check was stopped."
	_process.stop()


func summary() -> String:
	var count := Tools.counted(findings.count(), "difference")
	return "%s after %s." % [count, Tools.counted(_loads, "load")]


func _play_round() -> void:
	var job := _new_job()
	job.actions = _options.actions
	# Rounds of one length would all save at the same point of the game's timers.
	job.seconds = _options.seconds * (1.0 + 0.27 * ((_round - 1) % 4))
	var saved := await _run(job, "playing and saving", 0.0, 0.6)
	if failure:
		return
	if saved.is_paused:
		_remark("Round %d is left out, since the game stayed paused." % _round)
		return
	if saved.is_unchanged:
		_remark("Play changed nothing. Check a level, or name the actions to press.")
	if saved.scene != _options.scene:
		_remark("Round %d had left the scene, and saved in %s." % [_round, saved.scene])
	for place: String in saved.errors:
		_remark("Before any load, %s had a script error: %s" % [place, saved.errors[place]])

	var loaded := await _run(_new_job(), "continuing", 0.6, 0.9)
	if failure:
		return
	_loads += 1
	findings.compare(saved, loaded)
	for retry in RETRIES:
		if failure or not findings.may_be_chance(saved, loaded):
			return
		job = _new_job()
		job.luck = retry + 1
		var start := 0.9 + 0.1 * retry / RETRIES
		var again := await _run(job, "telling faults from chance", start, start + 0.1 / RETRIES)
		if not failure:
			findings.learn_chance(loaded, again)


func _new_job() -> Job:
	_jobs += 1
	var job := Job.new(_folder.path_join(str(_jobs)))
	job.scene = _options.scene
	job.save = _folder.path_join("round%d.save" % _round)
	job.dice = _round
	return job


## `from` and `to` are the part of the round that this job takes.
func _run(job: Job, doing: String, from: float, to: float) -> Dictionary:
	var step := "Round %d of %d: %s" % [_round, _options.rounds, doing]
	var tell := func(share: float) -> void:
		progressed.emit(step, (_round - 1 + lerpf(from, to, share)) / _options.rounds)
	tell.call(0.0)
	_process.progressed.connect(tell)
	var notes := await _process.run(job)
	_process.progressed.disconnect(tell)
	if not failure and (notes.is_empty() or notes.has("failure")):
		failure = "%s. %s" % [step, notes.get("failure", _process.failure)]
		output = _process.output()
	for warning: String in notes.get("warnings", []):
		_remark(warning)
	return notes


## Of the remarks that differ only in the node that they name first, one is enough.
func _remark(text: String) -> void:
	var node := RegEx.create_from_string('"[^"]*"')
	for earlier in remarks:
		if node.sub(earlier, "") == node.sub(text, ""):
			return
	remarks.append(text)
