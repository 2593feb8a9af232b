extends "fixtures/save_test.gd"
## A save made here is loaded by the game started afresh.


func test_save_loads_before_its_level() -> void:
	check_child("second_run.gd", ["load_then_open", await _saved()])


func test_save_loads_into_its_live_level() -> void:
	check_child("second_run.gd", ["open_then_load", await _saved()])


func test_checkpoint_loads_and_a_reset_still_finds_the_baseline() -> void:
	check_child("second_run.gd", ["load_checkpoint_and_rest", await _saved(true)])


func test_run_that_never_opens_the_level_passes_its_progress_on() -> void:
	var path := await _saved()
	check_child("second_run.gd", ["save_again_unopened", path])
	check(FileAccess.file_exists(path + ".bak"), "it wrote the file")
	check_child("second_run.gd", ["load_then_open", path])


func test_same_play_gives_the_same_bytes_in_another_process() -> void:
	var path := fresh_path()
	check_child("second_run.gd", ["change_gate_and_save", path])
	var level := await open()
	change(level.get_node("Gate"))
	check_eq(
		body_of(world.export_persistent_snapshot(true)), body_of(FileAccess.get_file_as_bytes(path))
	)


func _saved(include_resettable := false) -> String:
	var path := fresh_path()
	await play(await open())
	check_eq(world.save_to_file(path, include_resettable), OK)
	return path
