extends "fixtures/outside_test.gd"
## No text in a save hands the game the path of a file outside the project that could hold a script.

const EXTENSIONS := ["gd", "gdc", "cs", "gdextension", "tres", "res", "tscn", "scn", "TRES"]


func test_a_game_that_loads_its_path_variable_loads_nothing_from_outside() -> void:
	load(PICTURE)
	check(take_tripwire(), "the wire works")
	await save_board(_set_skin_and_text)
	for path: String in [PICTURE, ProjectSettings.globalize_path(PICTURE)]:
		check_has(load_with(path).warnings, "res://", path)
		check_eq([board.skin, board.text], [Board.RED, "kept"], path)
		load(board.skin)
		check_not_tripped(path)


func test_a_path_variable_takes_no_outside_file_of_any_kind() -> void:
	await save_board(_set_skin_and_text)
	for path in ["user://a.png", "/a.png", "C:\\a.png", "res://../a.png", "art/../../a.png"]:
		check_has(load_with(path).warnings, "res://", path)
		check_eq([board.skin, board.text], [Board.RED, "kept"], path)


func test_a_file_that_could_hold_a_script_is_refused_wherever_it_is_held() -> void:
	await save_board(func(): board.fill(MARKER))
	for extension: String in EXTENSIONS:
		var path := "user://tripwire." + extension
		check_has(load_with(path).warnings, path)
		var texts := board.texts()
		var holders := texts.keys().filter(func(place): return "tripwire" in str(texts[place]))
		check_eq(holders, [], "what holds " + path)


func test_a_connection_with_such_a_path_bound_does_not_deliver_it() -> void:
	await save_board(func(): board.posted.connect(board.display.bind(MARKER)))
	load_with("a letter")
	board.posted.emit()
	check_eq(label.get_parsed_text(), "a letter")
	check(load_with(PICTURE).warnings, "a warning")
	board.posted.emit()
	check_eq(label.get_parsed_text(), "")


## A save chooses the method too, so any argument may be taken for a path.
func test_a_bound_argument_takes_no_outside_file_of_any_kind() -> void:
	await save_board(func(): board.action = board.display.bind(MARKER))
	check_eq(load_with(Board.RED).warnings, [])
	check_eq(board.action.get_bound_arguments(), [Board.RED])
	check_has(load_with("user://photo.png").warnings, "user://photo.png")
	check(board.action.is_null())


func test_other_paths_come_back_unchanged() -> void:
	var fill := func():
		board.fill(MARKER)
		board.action = Callable()
	await save_board(fill)
	for path in ["user://photo.png", "slot.tres", "Wait... what?", FIXTURES + "inside.tres"]:
		check_eq(load_with(path).warnings, [], path)
		var texts := board.texts()
		texts.erase("NodePath")
		texts.erase("bound argument")
		for place: String in texts:
			check_eq(texts[place], path, place)


func test_a_path_that_an_earlier_load_brought_does_not_make_a_path_variable() -> void:
	await save_board(func(): board.list = [MARKER])
	load_with(Board.RED)
	check_eq(load_with("user://photo.png").warnings, [])
	check_eq(board.list, ["user://photo.png"])


func test_a_path_variable_takes_another_file_of_the_project() -> void:
	await save_board(_set_skin_and_text)
	check_eq(load_with(FIXTURES + "inside.tres").warnings, [])
	check_eq(board.skin, FIXTURES + "inside.tres")


func test_an_outside_path_is_accepted_if_the_baseline_has_it() -> void:
	await save_board(func(): board.journal = MARKER)
	check_eq(load_with("user://journal.tres").warnings, [])
	check_has(load_with(PICTURE).warnings, PICTURE)
	check_eq(board.journal, "user://journal.tres")


func _set_skin_and_text() -> void:
	board.skin = MARKER
	board.text = "kept"
