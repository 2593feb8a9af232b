extends RefCounted
## Puts one cell's actor through its operation, and judges how it goes on.

const Cell := preload("../cell.gd")
const Comparison := preload("../judge/comparison.gd")
const Course := preload("course.gd")
const Limits := preload("../limits.gd")
const Policies := preload("policies.gd")
const Stage := preload("stage.gd")

const SAVES := "user://matrix"
const FRAMES_AWAY := 6
const FRAMES_DEAD := 2

## The errors that were logged up to each save, by its path. A return and a load write the saves
## that a second process needs, so that the way there is played only once.
static var _errors_by_save := {}

var _stage: Stage
var _cell: Cell
var _reference: Dictionary
var _course: Course
var _save: String


func _init(stage: Stage, cell: Cell, expected: Dictionary) -> void:
	_stage = stage
	_cell = cell
	_reference = expected
	_course = Course.new(stage, cell.habit)
	var place := "away" if cell.operation in ["return", "elsewhere"] else "here"
	_save = "%s/%s-%s-%s-%s.save" % [SAVES, cell.habit.name, cell.preset, cell.moment, place]


## Returns what went wrong. A cell that needs a second process stops once it has saved.
func play() -> Array[String]:
	return Limits.unexplained(_cell, await _play())


## Loads what `play` saved in the first process, and returns what went wrong.
func play_in_second_process() -> Array[String]:
	return Limits.unexplained(_cell, await _play_in_second_process())


func _play() -> Array[String]:
	if _cell.needs_second_process() and _save in _errors_by_save:
		return _errors_by_save[_save].duplicate()
	_stage.policies.use(_cell.preset, _reference.afresh)
	await _course.play_until(_cell.moment)
	_course.strays.remove(_reference.strays)
	# An action that the operation finishes early draws the numbers that it draws in the twin.
	seed(Course.SEED_OF_PLAY)
	_stage.errors.take_warnings()
	await _operate()
	return await _stage.finish() if _cell.needs_second_process() else await _judge()


func _play_in_second_process() -> Array[String]:
	_stage.policies.use(_cell.preset, _reference.afresh)
	_seed_set_up()
	if not await _succeeds(WorldStateSubsystem.continue_game(_save)):
		return await _stage.finish()
	if _cell.operation == "elsewhere":
		await _come_back()
	return await _judge()


func _operate() -> void:
	match _cell.operation:
		"reset":
			await _reset()
		"respawn":
			if _stage.actor():
				_stage.actor().queue_free()
			await _stage.clock.frames(FRAMES_DEAD)
			await _reset()
		"return":
			await _leave()
			_write_save()
			await _come_back()
		"load":
			_write_save()
			await _course.play_on()
			_course.strays.remove(Course.Strays.Kind.PLAIN)
			_seed_set_up()
			await _succeeds(WorldStateSubsystem.load_from_file(_save))
		"restart":
			_write_save()
		"elsewhere":
			await _leave()
			_write_save()


func _reset() -> void:
	_rewind_autoload()
	_seed_set_up()
	var reason := Policies.REASON_FOR_ACTOR
	if _reference.afresh:
		reason = _stage.policies.reason_for_all()
	await _succeeds(WorldStateSubsystem.reset_world(reason))


func _leave() -> void:
	await _stage.change_level(Stage.ELSEWHERE)
	await _stage.clock.frames(FRAMES_AWAY)
	_rewind_autoload()


func _come_back() -> void:
	await _stage.clock.frames(1)
	_seed_set_up()
	var values := _stage.autoload_values()
	await _stage.change_level(_cell.habit.level_path())
	# The engine runs a living actor's `_ready` on each visit, so what that counts is no fault.
	if not _reference.is_dead:
		_stage.set_autoload_values(values)


func _write_save() -> void:
	_rewind_autoload()
	var error := WorldStateSubsystem.save_to_file(_save, true)
	if error != OK:
		_stage.errors.add("the save failed: " + error_string(error))
	if not _reference.afresh:
		for problem in Limits.missing_warnings(_cell, _stage.errors.take_warnings()):
			_stage.errors.add(problem)
	_errors_by_save[_save] = _stage.errors.so_far()


## No operation rewinds the autoload. Doing that first, and not afterwards, leaves in sight
## whatever the operation makes the actor do to it.
func _rewind_autoload() -> void:
	if _reference.afresh and _cell.is_reset() and _stage.actor() == null:
		# The new actor's set-up has to run, as in a fresh load.
		_stage.game.start_over()
	elif _reference.afresh:
		_stage.set_autoload_values(_reference.autoload_after_set_up)


## A set-up that starts afresh may roll again, so it gets the dice of the fresh load. Any other
## gets new dice, as in a real game, and must not show it.
func _seed_set_up() -> void:
	seed(Course.SEED_OF_SET_UP if _reference.afresh else Course.SEED_OF_ANOTHER_SET_UP)


func _succeeds(report: WsrfResetReport) -> bool:
	if report.is_pending():
		await report.completed
	if not report.was_successful():
		_stage.errors.add("the operation failed: " + " ".join(report.errors))
	return report.was_executed


func _judge() -> Array[String]:
	_course.moves_made = 0 if _reference.afresh else Course.moves_before(_cell.moment)
	var looks := await _course.go_on([0], _reference.waits_long)
	var problems := await _stage.finish()
	# What such a set-up writes joins the baseline, and each new copy writes it again.
	if _cell.habit.constant("SETS_UP_LATE"):
		looks.erase("soon")
	var comparison := Comparison.new()
	comparison.steady_only = _reference.steady_only
	for look: String in looks:
		var samples: Array = _reference.looks[look]
		comparison.strides.append(samples.slice(0, 3) if look == "soon" else samples.slice(-3))
	for look: String in looks:
		for line in comparison.differences(looks[look][0], _reference.looks[look]):
			problems.append("%s: %s" % [look, line])
	return problems
