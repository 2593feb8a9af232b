extends "res://runner/child_process.gd"
## Has a list of cells played by two processes, one after the other.

const Stage := preload("play/stage.gd")
const Worker := preload("worker.gd")

const WORKER := "res://matrix/worker.gd"
const FILE := "user://matrix_batch.bin"
const FAULTS: Array[String] = [
	"Leaked instance:",
	"leaked at exit.",
	"were leaked",
	"still in use",
	"Program crashed",
	"[panic",
	"panicked at"
]
## Godot 4.6 leaks what a coroutine holds if its node is freed while it waits, without WSRF too.
const ENGINE_LEAKS := r"^Leaked instance: (GDScriptFunctionState|SceneTreeTimer|Tween|\w+Tweener):"
## An error in the matrix's own code could hide a difference, or pass for a habit's error.
const OWN_ERRORS := r"^\s+at: (?!GDScript::reload).*\(res://matrix/(?!habits/)"
const SECONDS_ALLOWED := 500
const LAST_LINES := 30

## What went wrong in each cell, by its id. The list of a cell that passed is empty.
var problems := {}
## What no list may accept: a crash, a panic, a leak at exit, or a habit that is unfit to judge by.
var faults: Array = []


func play(ids: Array) -> void:
	var batch := {"ids": ids, "problems": {}, "faults": [], "waiting": {}, "references": []}
	FileAccess.open(FILE, FileAccess.WRITE).store_var(batch)
	for process: String in ["first", "second"]:
		var output := []
		var code := OS.execute(_program(), _worker_arguments(process), output, true)
		batch = FileAccess.open(FILE, FileAccess.READ).get_var()
		var text := "".join(output)
		FileAccess.open("user://matrix_%s.log" % process, FileAccess.WRITE).store_string(text)
		faults.append_array(faults_in(text, code == 0 and batch.get("finished") == process))
		if batch.get("finished") != process:
			return
	problems = batch.problems
	faults.append_array(batch.faults)


## Reads a worker's log. Each fault comes with the cell that had begun last.
static func faults_in(text: String, ended_well: bool) -> Array[String]:
	var found: Array[String] = []
	var lines := text.split("\n")
	var engine_leaks := RegEx.create_from_string(ENGINE_LEAKS)
	var own_errors := RegEx.create_from_string(OWN_ERRORS)
	var playing := "starting"
	for line in lines:
		if line.begins_with(Worker.PLAYING):
			playing = line
		elif (
			own_errors.search(line) or (FAULTS.any(line.contains) and not engine_leaks.search(line))
		):
			found.append("after %s: %s" % [playing, line])
	if not ended_well:
		found.append(
			"a worker ended badly, %s:\n%s" % [playing, "\n".join(lines.slice(-LAST_LINES))]
		)
	return found


## Empty frames are most of the matrix's cost, so its workers run at a lower rate than the suites.
static func _worker_arguments(process: String) -> PackedStringArray:
	var all := _arguments(WORKER, [process, FILE])
	all[all.find("--fixed-fps") + 1] = str(Stage.FRAMES_PER_SECOND)
	all[all.find("--timeout=%d" % TIMEOUT_SECONDS)] = "--timeout=%d" % SECONDS_ALLOWED
	# Only then does the engine name what has leaked.
	all.insert(all.find("--"), "--verbose")
	if OS.has_feature("editor"):
		# As in a run from the editor, a call on a freed object is then an error and not a crash.
		all.insert(all.find("--"), "--debug")
		all.insert(all.find("--"), "--ignore-error-breaks")
	return all
