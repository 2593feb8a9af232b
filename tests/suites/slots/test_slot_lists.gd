extends "fixtures/slot_test.gd"
## `read_save_info()`, `list_saves()` and `delete_save()`.

const SETTINGS := {"wsrf/saves/game_version": 4}
const KEYS := ["info", "thumbnail", "scene", "saved_at", "play_time", "game_version"]


func test_the_head_gives_back_what_the_options_had_at_the_call() -> void:
	var path := fresh_path()
	await change_scene("town")
	var info := {"place": "Forêt [b]", 3: [Vector2(1, 2), null, {&"deep": PackedInt32Array([7])}]}
	var picture := Image.create_empty(4, 2, false, Image.FORMAT_RGB8)
	picture.set_pixel(3, 1, Color.RED)
	var expected := [info.duplicate(true), picture.get_data()]
	var report := world.save_game(path, options({"info": info, "thumbnail": picture}))
	info.clear()
	picture.fill(Color.BLUE)
	await report.completed
	var head := world.read_save_info(path)
	check_eq(head.keys(), KEYS)
	check_eq([head.info, head.thumbnail.get_data()], expected)
	check_eq([head.scene, head.game_version], [scene_path("town"), 4])
	check_near(head.saved_at, Time.get_unix_time_from_system(), 60.0)


func test_a_typed_dictionary_is_plain_data_too() -> void:
	var path := fresh_path()
	var typed: Dictionary[String, int] = {"coins": 3}
	var given := WsrfSaveOptions.new()
	given.info = typed
	given.info["keys"] = 1
	await ended(world.save_game(path, given))
	check_eq(world.read_save_info(path).info, {"coins": 3, "keys": 1})
	check_eq(WsrfSaveOptions.new().info, {})


func test_any_image_can_be_a_thumbnail() -> void:
	var path := fresh_path()
	await save_ok(path, {"thumbnail": Image.create_empty(4096, 8, true, Image.FORMAT_RGBAH)})
	check_eq(world.read_save_info(path).thumbnail.get_size(), Vector2i(2048, 4))
	await save_ok(path, {"thumbnail": Image.new()})
	check_eq(world.read_save_info(path).thumbnail, null)


func test_a_thumbnail_that_claims_a_huge_size_is_not_decoded() -> void:
	var path := fresh_path()
	for width: int in [2048, 2049]:
		var png := Image.create_empty(width, 1, false, Image.FORMAT_L8).save_png_to_buffer()
		write_file(path, with_head(world.export_persistent_snapshot(), {"thumbnail": png}))
		check_eq(world.read_save_info(path).thumbnail != null, width == 2048)


func test_save_to_file_writes_the_same_head() -> void:
	var path := fresh_path()
	await change_scene("town")
	check_eq(world.save_to_file(path + "1"), OK)
	await save_ok(path + "2")
	var heads := [world.read_save_info(path + "1"), world.read_save_info(path + "2")]
	check(heads[0].saved_at <= heads[1].saved_at and heads[0].play_time > 0.0)
	heads[0].saved_at = heads[1].saved_at
	check_eq(heads[0], heads[1])


func test_a_save_of_format_1_gives_the_time_of_its_file() -> void:
	var path := fresh_path()
	var body := PackedByteArray([0, 0, 0, 0, 0])
	var checksum := body.compress(FileAccess.COMPRESSION_GZIP).slice(-8, -4)
	write_file(path, "WSRFSAVE".to_ascii_buffer() + PackedByteArray([1, 0, 0, 0]) + checksum + body)
	var head := world.read_save_info(path)
	check_near(head.saved_at, float(FileAccess.get_modified_time(path)), 1.0)
	check_eq(head.values(), [{}, null, "", head.saved_at, 0.0, 0])
	check_eq(world.list_saves(FOLDER), [path])


func test_play_time_skips_pauses_ignores_the_time_scale_and_follows_the_loaded_game() -> void:
	var path := fresh_path()
	world.clear_session()
	Engine.time_scale = 4.0
	await frames(60)
	Engine.time_scale = 1.0
	tree.paused = true
	await frames(60)
	tree.paused = false
	check_near(_play_time(path + "1"), 1.0, 0.1)
	world.clear_session()
	check_eq(_play_time(path + "2"), 0.0)
	world.load_from_file(path + "1")
	await frames(30)
	check_near(_play_time(path + "2"), 1.5, 0.1)


func test_an_unreadable_save_gives_nothing() -> void:
	var path := fresh_path()
	check_eq(world.read_save_info(path), {})
	await save_ok(path, {"info": {"slot": 1}})
	var save := FileAccess.get_file_as_bytes(path)
	var damaged := save.duplicate()
	damaged[-1] ^= 1
	var in_its_head := save.duplicate()
	in_its_head[HEADER_SIZE] ^= 1
	for bytes in [
		damaged, in_its_head, save.slice(0, -1), from_a_newer_game(save), PackedByteArray()
	]:
		write_file(path, bytes)
		check_eq(world.read_save_info(path), {})
	write_file(path + ".bak", save)
	check_eq(world.read_save_info(path).info, {"slot": 1}, "what a load would fall back to")


func test_the_list_is_newest_first_and_has_only_saves() -> void:
	var path := fresh_path("")
	for file in ["b.save", "a.save", "é c", "b.save", "inner/d.save"]:
		await save_ok(path + file)
		OS.delay_msec(2)
	write_file(path + "settings.cfg", "[video]".to_utf8_buffer())
	var expected := [path + "b.save", path + "é c", path + "a.save"]
	for folder in [FOLDER, FOLDER + "/", " %s\\ " % FOLDER]:
		check_eq(world.list_saves(folder), expected, folder)
	check_eq(world.list_saves(path + "missing"), [])
	expect_error("user://")
	check_eq(world.list_saves("saves"), [])


func test_deleting_takes_the_backup_too() -> void:
	var path := fresh_path()
	for file in [path, path, path + "2"]:
		await save_ok(file)
	check_eq(world.delete_save(path), OK)
	check_eq(files(), ["slot.save2"])
	check_eq(world.delete_save(path), ERR_FILE_NOT_FOUND)
	expect_error("save_suites")
	check(world.delete_save(FOLDER) != OK)
	check_eq(files(), ["slot.save2"])


func test_a_path_means_the_file_that_file_access_means() -> void:
	fresh_path()
	for path in [FOLDER + "\\inner\\a.save", ProjectSettings.globalize_path(FOLDER) + "\\b.save"]:
		check_eq(world.save_to_file(path), OK)
		check(FileAccess.file_exists(path), path)
		check(world.load_from_file(path).was_successful())
		check_eq(world.delete_save(path), OK)
		check(not FileAccess.file_exists(path), path)


func _play_time(path: String) -> float:
	check_eq(world.save_to_file(path), OK)
	return world.read_save_info(path).play_time
