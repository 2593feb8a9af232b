extends "fixtures/slot_test.gd"
## A game that is killed while `save_game()` writes leaves a whole save.

const NEED_DESKTOP := ["test_a_killed_game_leaves_a_whole_save_and_a_whole_backup"]
const TIMEOUT := 180
const KILLS := 5


func test_a_killed_game_leaves_a_whole_save_and_a_whole_backup() -> void:
	var gate := (await open()).get_node("Gate")
	var random := RandomNumberGenerator.new()
	random.seed = 14
	world.encryption_key = KEY
	for kill in KILLS:
		var path := fresh_path()
		var child := start_child("res://suites/slots/fixtures/slot_run.gd", ["save_forever", path])
		while OS.is_process_running(child) and not FileAccess.file_exists(path + ".bak"):
			OS.delay_msec(5)
		OS.delay_usec(random.randi_range(0, 60_000))
		check_eq(OS.kill(child), OK, "it was still saving")
		check_eq(world.list_saves(FOLDER), [path])
		for file in [path, path + ".bak"]:
			var report: WsrfResetReport = await ended(world.load_from_file(file))
			check(report.was_successful() and report.warnings.is_empty(), str(report))
			check_eq(-gate.health, world.read_save_info(file).info.number)
