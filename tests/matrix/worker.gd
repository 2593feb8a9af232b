extends WsrfTest
## Plays a batch of cells in a process of its own. Its arguments are `first` or `second`, and a file
## that holds the batch. It adds its results to that file.

const Cell := preload("cell.gd")
const Habit := preload("habit.gd")
const References := preload("play/references.gd")
const Stage := preload("play/stage.gd")
const Trial := preload("play/trial.gd")

## The log names each cell as it begins, so that a crash can be traced to one.
const PLAYING := "playing "

var _stage := Stage.new()
var _batch: Dictionary
## A script that nothing holds is compiled again for each run.
var _scripts := []


func run(args: Array) -> void:
	# The stage judges the log, cell by cell.
	for kind: String in ["error", "warning"]:
		_expected_in_log.append({"kind": kind, "part": "", "is_optional": true})
	Engine.physics_ticks_per_second = Stage.FRAMES_PER_SECOND
	for part in Habit.names(Habit.FOLDER + "/parts"):
		_scripts.append(load("%s/parts/%s.gd" % [Habit.FOLDER, part]))
	_batch = FileAccess.open(args[1], FileAccess.READ).get_var()
	await _stage.set_up()
	if args[0] == "first":
		await _play_first()
	else:
		await _play_second()
	await _stage.tear_down()
	await tree.root.get_node("Runner")._wait_for_audio()
	_batch.finished = args[0]
	FileAccess.open(args[1], FileAccess.WRITE).store_var(_batch)


func _play_first() -> void:
	var references_by_habit := {}
	for id: String in _batch.ids:
		print(PLAYING, id)
		var cell := Cell.new(id)
		if cell.habit.name not in references_by_habit:
			references_by_habit = {cell.habit.name: References.new(_stage, cell.habit)}
			_scripts.append(cell.habit.source)
			for problem: String in await references_by_habit[cell.habit.name].prepare():
				_batch.faults.append("the habit %s is unfit: %s" % [cell.habit.name, problem])
		var reference: Dictionary = await references_by_habit[cell.habit.name].of(cell)
		_batch.problems[id] = await Trial.new(_stage, cell, reference).play()
		await _look_for_leaks(id)
		if cell.needs_second_process():
			_batch.waiting[id] = _index_of(reference)


func _play_second() -> void:
	for id: String in _batch.waiting:
		print(PLAYING, id)
		var cell := Cell.new(id)
		_scripts.append(cell.habit.source)
		var trial := Trial.new(_stage, cell, _batch.references[_batch.waiting[id]])
		_batch.problems[id].append_array(await trial.play_in_second_process())
		await _look_for_leaks(id)
	_batch.references = []


func _look_for_leaks(id: String) -> void:
	await _stage.clear()
	var count := _stage.free_leaked_nodes()
	if count > 0:
		_batch.faults.append("%s leaks %d nodes" % [id, count])


## Many cells share a reference, which is too large to be written for each of them.
func _index_of(reference: Dictionary) -> int:
	var index: int = _batch.references.find_custom(
		func(other: Dictionary) -> bool: return is_same(other.looks, reference.looks)
	)
	if index < 0:
		index = _batch.references.size()
		_batch.references.append(reference)
	return index
