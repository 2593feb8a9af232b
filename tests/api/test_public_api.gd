extends WsrfTest
## Games are written against api.txt, so its lines stay. `cargo xtask api` adds new ones.

const Surface := preload("surface.gd")
## A release template keeps no names of arguments, and lists no virtual methods.
const EDITOR_BINARY_ONLY := true

var _promised := FileAccess.get_file_as_string("res://api/api.txt").split("\n", false)
var _exposed := Surface.describe()


func test_nothing_leaves_the_public_api_or_changes() -> void:
	for line in _promised:
		check(line in _exposed, "still as promised: " + line)


func test_nothing_is_exposed_without_being_promised() -> void:
	for line in _exposed:
		check(line in _promised, "hidden, or added with `cargo xtask api`: " + line)


func test_the_dump_sees_every_kind_of_member() -> void:
	for kind in [
		"func ", "virtual func ", "signal ", "var ", "enum ", "const ", "preset ", "setting "
	]:
		check(Array(_exposed).any(func(line: String): return kind in line), "a " + kind)
