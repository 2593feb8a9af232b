extends "fixtures/slot_test.gd"
## `cli.gd -- dump` prints a save as JSON.

const SETTINGS := {"wsrf/saves/game_version": 3}
const EDITOR_BINARY_ONLY := true


func test_it_prints_the_head_and_every_record() -> void:
	var path := fresh_path("my slot.save")
	var level := await change_scene("dungeon")
	await play(level)
	await save_ok(path, {"info": {"place": 'a "b"\u0001', "odd": {1: INF}}})
	var result := _run(["Dump", path])
	check_eq(result.exit_code, 0)
	var save: Dictionary = JSON.parse_string(result.output.substr(result.output.find("{")))
	check_eq([save.format, save.game_version, save.scene], [3.0, 3.0, scene_path("dungeon")])
	check_eq(save.info, {"place": 'a "b"\\u{1}', "odd": {"pairs": [[1.0, "inf"]]}})
	var gate: Dictionary = save.records.filter(func(it): return it.id == id_at(level, "Gate"))[0]
	var values := {}
	for entry: Dictionary in gate.state:
		values[entry.property] = entry.value
	check_eq([gate.policy.mode, values.health, values.visible], ["Persistent", 7.0, false])
	check_eq(str_to_var(values.transform).origin, CHANGED_PLACE)
	var loot: Array = save.objects.filter(func(it): return it.name == values.loot.object)
	check_eq(loot[0].value, ["key"])


func test_it_reads_format_1_and_refuses_what_is_not_a_save() -> void:
	check_has(_run(["dump", "saves/v1/checkpoint.wsrf"]).output, '"format": 1,')
	var result := _run(["dump", "project.godot"])
	check_eq(result.exit_code, 1)
	check_has(result.output, "not a WSRF save")
	check_eq(_run(["dump"]).exit_code, 2)


func _run(arguments: Array) -> Dictionary:
	var project := ProjectSettings.globalize_path("res://")
	var before := ["--headless", "--path", project, "-s", "addons/wsrf/cli.gd", "--"]
	var output := []
	var exit_code := OS.execute(OS.get_executable_path(), before + arguments, output, true)
	return {"exit_code": exit_code, "output": output[0]}
