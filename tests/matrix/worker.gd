extends WsrfTest
## Plays a batch of cells in a process of its own. Its arguments are `first` or `second`, and a file
## that holds the batch. It adds its results to that file.

const Cell := preload("cell.gd")
const Habit := preload("habit.gd")
const KnownFailures := preload("known_failures.gd")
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
	# The engine smooths `delta` over the last frames, so it takes a while to follow the new rate.
	await frames(Stage.FRAMES_PER_SECOND * 2)
	for part in Habit.names(Habit.FOLDER + "/parts"):
		_scripts.append(load("%s/parts/%s.gd" % [Habit.FOLDER, part]))
	_batch = FileAccess.open(args[1], FileAccess.READ).get_var()
	await _stage.set_up()
	if args[0] == "first":
		await _play_first()
	else:
		await _play_second()
	await _stage.tear_down()
	# The runner does this only after a suite, and a sound that is still held at exit is a leak.
	await tree.root.get_node("Runner")._wait_for_audio()
	_batch.finished = args[0]
	FileAccess.open(args[1], FileAccess.WRITE).store_var(_batch)


func _play_first() -> void:
	var cells_by_habit := {}
	for id: String in _batch.ids:
		var cell := Cell.new(id)
		cells_by_habit.get_or_add(cell.habit.name, []).append(cell)
	for cells: Array in cells_by_habit.values():
		await _play_habit(cells[0].habit, cells)


func _play_habit(habit: Habit, cells: Array) -> void:
	print(PLAYING, habit.name)
	var references := References.new(_stage, habit)
	await references.prepare()
	for cell: Cell in cells:
		print(PLAYING, cell.id)
		var expected := await references.of(cell)
		for leak in _take_leaks():
			_batch.faults.append("a reference of %s has a %s" % [habit.name, leak])
		_batch.problems[cell.id] = await Trial.new(_stage, cell, expected).play()
		_batch.problems[cell.id].append_array(_take_leaks())
		if cell.needs_second_process():
			_batch.waiting[cell.id] = _index_of(expected)
	for flaw in references.flaws:
		_batch.faults.append("%s is broken without any operation: %s" % [habit.name, flaw])


func _play_second() -> void:
	for id: String in _batch.waiting:
		print(PLAYING, id)
		var cell := Cell.new(id)
		_scripts.append(cell.habit.source)
		var trial := Trial.new(_stage, cell, _batch.references[_batch.waiting[id]])
		_batch.problems[id].append_array(await trial.play_in_second_process())
		_batch.problems[id].append_array(_take_leaks())
	_batch.references = []


func _take_leaks() -> Array:
	var count := _stage.leaked_nodes
	_stage.leaked_nodes = 0
	return ["%s of %d nodes" % [KnownFailures.LEAK, count]] if count > 0 else []


## Many cells share a reference, which is too large to be written for each of them.
func _index_of(expected: Dictionary) -> int:
	var index: int = _batch.references.find_custom(
		func(other: Dictionary) -> bool: return is_same(other.looks, expected.looks)
	)
	if index < 0:
		index = _batch.references.size()
		_batch.references.append(expected)
	return index
