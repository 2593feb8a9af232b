extends "../measure.gd"
## Times each operation on a level of real enemies, against the same level without WSRF.

const Stopwatch := preload("../enemies/stopwatch.gd")
const Trials := preload("../enemies/trials.gd")
const ROUNDS := 7
const ENEMIES_PER_ACTOR := 0.03
## By the name that `--operation` takes: the label, the trial with WSRF, the trial without it, and
## the most that their ratio may be.
const ROWS := {
	"rest": ["a rest in place, against a reload", "rest", "plain_reload", 0.4],
	"replace": ["replacing all, against a reload", "replace", "plain_reload", 2.0],
	"respawn": ["respawning, against spawning", "respawn", "plain_spawn", 2.0],
	"kill": ["killing them", "kill", "plain_kill", 1.5],
	"load": ["loading the level", "first_load", "plain_load", 1.5],
	"leave": ["leaving it", "leave", "plain_leave", 1.6],
	"return": ["returning, against a load", "come_back", "plain_load", 2.0],
	"snapshot": ["a snapshot, against a load", "snapshot", "plain_load", 0.4],
	"import": ["importing it, against a load", "import", "plain_load", 0.8],
}

var _rows: Array = ROWS.values()
var _dimensions := [2, 3]
var _repeats := 0


## An empty name and a zero leave the choice open. With `repeats`, only WSRF's side is run.
func choose(operation: String, dimensions: int, repeats: int) -> void:
	if operation != "":
		_rows = [ROWS[operation]]
	if dimensions != 0:
		_dimensions = [dimensions]
	_repeats = repeats


func run(actors: int) -> void:
	var count := roundi(actors * ENEMIES_PER_ACTOR)
	var stopwatch := Stopwatch.new()
	test.tree.root.add_child(stopwatch)
	for dimensions: int in _dimensions:
		table.heading("%d enemies of 22 nodes in %dD" % [count, dimensions])
		_samples.clear()
		var trials := Trials.new(test, stopwatch, dimensions, count)
		if _repeats > 0:
			await _repeat(trials, _rows[0][1])
		else:
			await _compare(trials)
		await trials.close()
	stopwatch.queue_free()
	await test.frames()


func _compare(trials: Trials) -> void:
	for row: Array in _rows:
		_samples.clear()
		# The machine's speed drifts, so each time is compared with the one right after it.
		for turn in ROUNDS:
			var times := [await _sample(trials, row[1]), await _sample(trials, row[2])]
			add_sample("ratio", times[0] / times[1])
		var label := "%s (%.0f ms, %.0f ms)" % [row[0], median(row[1]), median(row[2])]
		table.at_most(label, median("ratio"), "times as long", row[3])


func _repeat(trials: Trials, name: String) -> void:
	for turn in _repeats:
		await _sample(trials, name)
	table.figure("the median of %d, with WSRF" % _repeats, median(name), "ms")


func _sample(trials: Trials, name: String) -> float:
	var timing: Stopwatch.Timing = await trials.call(name)
	add_sample(name, timing.usec / 1e3)
	return timing.usec
