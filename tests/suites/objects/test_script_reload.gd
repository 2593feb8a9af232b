extends WsrfTest
## Only a debug build reloads a script that has instances.

const EDITOR_BINARY_ONLY := true


func test_a_variable_that_a_script_reload_adds_is_captured_for_new_actors() -> void:
	var script := GDScript.new()
	script.source_code = "extends Node\nvar health := 10\n"
	script.reload()
	var level := make_level()
	make_actor(level, "Old", script.new())
	await enter(level)
	script.source_code += "var mana := 5\n"
	script.reload(true)
	var actor := make_actor(level, "New", script.new())
	await frames()
	actor.mana = 0
	rest()
	check_eq(actor.mana, 5)
