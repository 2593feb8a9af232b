extends WsrfTest
## The list of known failures and the reading of a worker's log let nothing slip through.

const Batch := preload("res://matrix/batch.gd")
const Cell := preload("res://matrix/cell.gd")
const KnownFailures := preload("res://matrix/known_failures.gd")
const Part := preload("fixtures/part.gd")

const OPTIONAL_MODULES := true
const LIST := "bat load default=after1,during2! enemy=after1\nbat reset default=after1\n"
const DIFFERENCE := ["soon: Level/Actor is missing"]
const SCRIPT_ERROR := ["script error: Invalid call."]

var _known := KnownFailures.new(LIST)


func test_the_list_names_only_cells_that_exist_and_is_as_it_was_written() -> void:
	var text := FileAccess.get_file_as_string(KnownFailures.PATH).replace("\r", "")
	var known := KnownFailures.new(text)
	var all := Cell.all_ids()
	check_eq(known.cells.keys().filter(func(id: String) -> bool: return id not in all), [])
	check(known.to_text() == text, "it is sorted, and has each cell once")


func test_each_part_has_a_suite() -> void:
	for part in Part.PARTS:
		check(ResourceLoader.exists("res://suites/matrix/test_part_%d.gd" % (part + 1)))


func test_listed_results_are_no_surprise() -> void:
	var problems := {
		"bat/load/default/after1": DIFFERENCE,
		"bat/load/default/during2": SCRIPT_ERROR,
		"bat/load/enemy/during2": [],
	}
	check_eq(_known.surprises(problems), [])


func test_any_other_result_is_a_surprise() -> void:
	check_has(_known.surprises({"bat/load/enemy/during2": DIFFERENCE}), "is not listed")
	check_has(_known.surprises({"bat/load/enemy/after1": []}), "is listed, but passes")
	check_has(_known.surprises({"bat/load/enemy/after1": SCRIPT_ERROR}), "gained or lost")
	check_has(_known.surprises({"bat/load/default/during2": DIFFERENCE}), "gained or lost")


func test_a_rewrite_changes_only_the_cells_that_were_played() -> void:
	_known.update({"bat/reset/default/after1": [], "ant/load/enemy/after1": SCRIPT_ERROR})
	var lines := "ant load enemy=after1!\nbat load default=after1,during2! enemy=after1\n"
	check_eq(_known.to_text(), KnownFailures.HEADER + lines)


func test_a_panic_a_leak_or_a_bad_end_is_a_fault() -> void:
	for line: String in ["ERROR: [panic lib.rs:1]", "Leaked instance: Node2D:12 - Node path: "]:
		check_has(Batch.faults_in("playing bat\n" + line, true), "playing bat: " + line)
	check_has(Batch.faults_in("playing ant\nplaying bat\n", false), "ended badly, playing bat")
	check_has(Batch.faults_in("   at: _draw (res://matrix/portrait.gd:9)", true), "portrait")
	check_eq(Batch.faults_in("   at: hit (res://matrix/habits/bat.gd:9)", true), [])
	check_eq(Batch.faults_in("Leaked instance: SceneTreeTimer:12\nWARNING: WSRF", true), [])
