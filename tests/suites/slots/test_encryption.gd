extends "fixtures/slot_test.gd"
## Saves that are encrypted with the subsystem's key.


func test_an_encrypted_save_hides_its_slot_and_loads_with_its_key() -> void:
	var path := fresh_path()
	var gate := (await open()).get_node("Gate")
	change(gate)
	world.encryption_key = KEY
	await save_ok(path, {"info": {"place": "Moon gate"}})
	var in_file := FileAccess.get_file_as_bytes(path).hex_encode()
	check("Moon gate".to_utf8_buffer().hex_encode() not in in_file)
	world.encryption_key = " %s\n" % KEY
	check_eq(world.read_save_info(path).info, {"place": "Moon gate"})
	await reload(path)
	check_changed(gate)


func test_a_wrong_key_is_named_and_costs_no_save() -> void:
	var path := fresh_path()
	var gate := (await open()).get_node("Gate")
	world.encryption_key = KEY
	for turn in 2:
		await save_ok(path)
	var before := [path, path + ".bak"].map(FileAccess.get_file_as_bytes)
	change(gate)
	for key: String in ["another", ""]:
		world.encryption_key = key
		for call in 6:
			expect_error("encryption_key")
		check_refused(world.load_from_file(path))
		check_refused(world.continue_game(path))
		check_eq([world.read_save_info(path), world.list_saves(FOLDER).size()], [{}, 0])
		check_eq(world.save_to_file(path), ERR_UNAUTHORIZED)
		check_eq((await ended(world.save_game(path))).error, ERR_UNAUTHORIZED)
	check_eq([path, path + ".bak"].map(FileAccess.get_file_as_bytes), before)
	check_changed(gate)


func test_a_save_from_before_the_key_loads_unless_encryption_is_required() -> void:
	var path := fresh_path()
	var gate := (await open()).get_node("Gate")
	change(gate)
	await save_ok(path)
	var snapshot := world.export_persistent_snapshot()
	world.encryption_key = KEY
	await reload(path)
	check_changed(gate)
	world.requires_encryption = true
	for call in 2:
		expect_error("requires_encryption is on")
	check_refused(world.load_from_file(path))
	check_refused(world.import_persistent_snapshot(snapshot))
	await save_ok(path)
	await reload(path)
	import_ok(world.export_persistent_snapshot())
	check_changed(gate)


func test_required_encryption_without_a_key_writes_nothing() -> void:
	var path := fresh_path()
	world.requires_encryption = true
	expect_error("no key is set")
	check_eq([world.save_game(path).error, files()], [ERR_UNAUTHORIZED, []])


func test_a_save_keeps_the_key_that_it_was_asked_for_with() -> void:
	var path := fresh_path()
	ride((await open()).get_node("Gate"))
	world.encryption_key = KEY
	var report := world.save_game(path)
	world.encryption_key = "the next player's"
	check_eq((await ended(report)).error, OK)
	world.encryption_key = KEY
	check_eq(world.list_saves(FOLDER), [path])
