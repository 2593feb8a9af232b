extends "fixtures/save_test.gd"
## `save_to_file` and `load_from_file`. Saves are told apart by the gate's health.

var _gate: Node


func test_file_holds_the_snapshot_and_nothing_is_left_beside_it() -> void:
	var path := await _saved([1])
	check_eq(
		body_of(FileAccess.get_file_as_bytes(path)), body_of(world.export_persistent_snapshot(true))
	)
	var folder := DirAccess.open(FOLDER)
	folder.include_hidden = true
	check_eq(folder.get_files(), ["slot.save"])


func test_missing_folders_are_made() -> void:
	_check_loads(await _saved([1], "a/b/c/slot.save"), 1)


func test_path_may_hold_spaces_accents_and_signs() -> void:
	var path := await _saved([1, 2], "Mes parties/Zoë 雪 100% [b]/sauvegarde n° 1.save")
	_check_loads(path, 2)
	_check_loads(path + ".bak", 1)


func test_absolute_path_names_the_same_file() -> void:
	var path := await _saved([1], "é è/slot.save")
	var absolute := ProjectSettings.globalize_path(path)
	_check_loads(absolute, 1)
	_save(absolute, 2)
	_check_loads(path, 2)


func test_backup_is_the_previous_save() -> void:
	var path := await _saved([1, 2, 3])
	_check_loads(path, 3)
	_check_loads(path + ".bak", 2)


func test_damaged_file_never_replaces_a_good_backup() -> void:
	var path := await _saved([1, 2])
	_damage(path)
	_save(path, 3)
	_check_loads(path, 3)
	_check_loads(path + ".bak", 1)


func test_damaged_or_cut_file_falls_back_to_the_backup_with_a_warning() -> void:
	var path := await _saved([1, 2])
	var whole := FileAccess.get_file_as_bytes(path)
	_damage(path)
	check_has(_check_loads(path, 1).warnings, ".bak")
	for size in [whole.size() - 1, HEADER_SIZE, 3, 0]:
		write_file(path, whole.slice(0, size))
		check_has(_check_loads(path, 1).warnings, ".bak", "cut to %d bytes" % size)


func test_damaged_file_with_no_good_backup_is_refused() -> void:
	var path := await _saved([1])
	_damage(path)
	_check_does_not_load(path, "slot.save")
	write_file(path + ".bak", FileAccess.get_file_as_bytes(path))
	_check_does_not_load(path, "slot.save")


func test_missing_file_does_not_fall_back() -> void:
	var path := await _saved([1, 2])
	DirAccess.remove_absolute(path)
	_check_does_not_load(path, "slot.save")


func test_newer_file_does_not_fall_back() -> void:
	var path := await _saved([1, 2])
	write_file(path, from_a_newer_game(FileAccess.get_file_as_bytes(path)))
	_check_does_not_load(path, "newer")


func test_newer_file_is_never_overwritten() -> void:
	var path := await _saved([1, 2])
	var newer := from_a_newer_game(FileAccess.get_file_as_bytes(path))
	write_file(path, newer)
	expect_error("newer")
	check(world.save_to_file(path) != OK)
	check_eq(FileAccess.get_file_as_bytes(path), newer)
	_check_loads(path + ".bak", 1)


func test_path_below_a_file_is_an_error_and_leaves_that_file() -> void:
	var path := await _saved([1])
	expect_error("slot.save")
	check(world.save_to_file(path.path_join("inner.save")) != OK)
	_check_loads(path, 1)


func test_path_of_a_folder_is_an_error() -> void:
	var path := await _saved([1], "slots/one.save")
	expect_error("slots")
	check(world.save_to_file(path.get_base_dir()) != OK)
	_check_does_not_load(path.get_base_dir(), "slots")
	_check_loads(path, 1)


func test_backup_that_cannot_be_written_is_an_error_and_leaves_the_old_save() -> void:
	var path := await _saved([1])
	DirAccess.make_dir_recursive_absolute(path + ".bak/in the way")
	_gate.health = 2
	expect_error("slot.save")
	check(world.save_to_file(path) != OK)
	_check_loads(path, 1)


func test_path_that_is_neither_user_nor_absolute_is_an_error() -> void:
	expect_error("user://")
	for path in ["", "stray.save", "res://stray.save"]:
		check(world.save_to_file(path) != OK, '"%s"' % path)
		check(not FileAccess.file_exists(path))


func _saved(healths: Array, file := "slot.save") -> String:
	_gate = (await open()).get_node("Gate")
	var path := fresh_path(file)
	for health in healths:
		_save(path, health)
	return path


func _save(path: String, health: int) -> void:
	_gate.health = health
	check_eq(world.save_to_file(path), OK)


func _damage(path: String) -> void:
	var bytes := FileAccess.get_file_as_bytes(path)
	bytes[-1] ^= 1
	write_file(path, bytes)


func _check_loads(path: String, health: int) -> WsrfResetReport:
	_gate.health = -1
	var report := world.load_from_file(path)
	check(report.was_successful(), str(report))
	check_eq(_gate.health, health, path)
	return report


func _check_does_not_load(path: String, cause: String) -> void:
	_gate.health = -1
	expect_error(cause)
	var report := world.load_from_file(path)
	check_refused(report, path)
	check_has(report.errors, cause)
	check_eq(_gate.health, -1)
