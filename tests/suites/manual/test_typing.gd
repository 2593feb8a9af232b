extends WsrfTest
## People copy the examples into projects that forbid untyped declarations.

const SETTINGS := {"debug/gdscript/warnings/untyped_declaration": 2}
## An export has neither the scripts' text nor warnings.
const EDITOR_BINARY_ONLY := true


func test_an_untyped_declaration_does_not_compile_here() -> void:
	await frames(2)
	var script := GDScript.new()
	script.source_code = "var health = 3"
	expect_error("no static type")
	check_eq(script.reload(), ERR_PARSE_ERROR)


func test_every_example_is_fully_typed() -> void:
	# The compiler reads the setting a frame after it has changed.
	await frames(2)
	_compile_all("res://examples")


func _compile_all(folder: String) -> void:
	for name in ResourceLoader.list_directory(folder):
		var path := folder.path_join(name)
		if name.ends_with("/"):
			_compile_all(path)
		elif name.ends_with(".gd"):
			check_eq((load(path) as GDScript).reload(), OK, path)
