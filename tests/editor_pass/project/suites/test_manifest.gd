@tool
extends "res://support/editor_test.gd"


func test_it_lists_exactly_the_records_that_loading_the_level_makes() -> void:
	var level := _tangled_level()
	check(Tools.rebuild_manifest().ok)
	var output: String = run_child("res://support/print_ids.gd", [level, true]).output
	var listed: Dictionary = JSON.parse_string(output.get_slice("<listed>", 1))
	check_eq(listed.size(), 14)
	ProjectSettings.set_setting(MANIFEST_SETTING, "")
	ProjectSettings.save()
	output = run_child("res://support/print_ids.gd", [level, true]).output
	check_eq(listed, JSON.parse_string(output.get_slice("<loaded>", 1)))


func test_only_marked_levels_and_the_main_scene_are_listed() -> void:
	var rat := write_actor("rat.tscn")
	var main := write_scene("main.tscn", [["Main", "Node3D"], ["Rat", rat]])
	write_scene("wave.tscn", [["Wave", "Node3D"], ["Rat", rat]])
	var level := write_level([["Rat", rat]])
	var uid := ResourceUID.id_to_text(ResourceLoader.get_resource_uid(main))
	set_setting("application/run/main_scene", uid)
	Tools.rebuild_manifest()
	check_eq(_stored().levels.keys(), [level, main])


func test_nothing_is_instantiated() -> void:
	var script := write("rat.gd", '@tool\nextends Node3D\nfunc _init():\n\tpush_error("made")\n')
	write_level([["Rat", write_actor("rat.tscn", {"script": script})]])
	check_has(Tools.rebuild_manifest().message, "Actors: 1")


func test_the_file_is_sorted_text_that_a_rebuild_leaves_alone() -> void:
	_tangled_level()
	check_has(Tools.rebuild_manifest().message, "Wrote")
	check_has(FileAccess.get_file_as_string("res://project.godot"), DEFAULT_MANIFEST)
	var text := FileAccess.get_file_as_string(DEFAULT_MANIFEST)
	var rows := Array(text.split("\n")).filter(func(line: String) -> bool: return '": [' in line)
	var sorted := rows.duplicate()
	sorted.sort()
	check_eq(rows.size(), 14)
	check_eq(rows, sorted)
	check_has(Tools.rebuild_manifest().message, "No change")
	var result := run_cli("manifest")
	check_eq(result.exit_code, 0)
	check_has(result.output, "No change")
	check_eq(FileAccess.get_file_as_string(DEFAULT_MANIFEST), text)


func test_the_command_line_mends_a_stale_manifest_and_keeps_its_uid() -> void:
	var rat := write_actor("rat.tscn")
	write_level([["Rat", rat]])
	Tools.rebuild_manifest()
	var uid := ResourceLoader.get_resource_uid(DEFAULT_MANIFEST)
	write_level([["Rat", rat]], "attic.tscn")
	var result := run_cli("validate")
	check_eq(result.exit_code, 1)
	check_has(result.output, "stale")
	check_has(run_cli("manifest").output, "Levels: 2")
	check_eq(run_cli("validate").exit_code, 0)
	check(
		uid != ResourceUID.INVALID_ID and ResourceLoader.get_resource_uid(DEFAULT_MANIFEST) == uid
	)


func test_a_path_that_cannot_hold_the_manifest_is_an_error_and_overwrites_nothing() -> void:
	var text := '[gd_resource type="Curve" format=3]\n[resource]\n'
	set_setting(MANIFEST_SETTING, write("curve.tres", text))
	var result := run_cli("manifest")
	check_eq(result.exit_code, 1)
	check_has(result.output, "not a manifest")
	check_eq(FileAccess.get_file_as_string(stem + "curve.tres"), text)
	set_setting(MANIFEST_SETTING, "user://manifest.tres")
	check_has(Tools.rebuild_manifest().message, "under res://")


func test_a_run_rebuilds_it_only_once_it_is_in_use() -> void:
	var level := write_level([["Rat", write_actor("rat.tscn")]])
	EditorInterface.play_custom_scene(level)
	EditorInterface.stop_playing_scene()
	check(not FileAccess.file_exists(DEFAULT_MANIFEST))
	set_setting(MANIFEST_SETTING, " %s " % DEFAULT_MANIFEST)
	EditorInterface.play_custom_scene(level)
	check_eq(_stored().levels.keys(), [level])


func _stored() -> WsrfWorldManifest:
	return ResourceLoader.load(DEFAULT_MANIFEST, "", ResourceLoader.CACHE_MODE_IGNORE)


## Holds every way of placing an actor that changes how its id is derived.
func _tangled_level() -> String:
	var rat := write_actor("rat.tscn", {}, {"regions": PackedStringArray(["Sewer"])})
	var shortcut := {"reset_policy": PRESETS % "shortcut"}
	var king := write_scene("king.tscn", [["King", rat], ["State", "", shortcut], ["Page", rat]])
	var nest := write_scene("nest.tscn", [["Nest", "Node3D"], ["Pup", rat]])
	var vault := write_scene(
		"vault.tscn",
		[
			["Vault", "Node3D"],
			["Mark", "WsrfLevel", {"instance_key": " North "}],
			["State", "WsrfStateNode"],
			["Guard", rat],
		]
	)
	var pinned := {"metadata/wsrf_id": " twin "}
	return write_level(
		[
			["Wing", "Node3D", {"metadata/wsrf_regions": ["Keep", "Keep.East"]}],
			["Wing/King", king],
			["Wing/Nest", nest, {"metadata/wsrf_id": 7}],
			["Wing/Nest/Guest", rat],
			["Twin1", rat, pinned],
			["Twin2", rat, pinned],
			["twin", rat],
			["NoText", rat, {"metadata/wsrf_id": Vector2.ONE}],
			["Vault", vault],
			["Vault/Thief", rat],
			["Inline", "Node3D"],
			["Inline/Mark", "WsrfLevel"],
			["Inline/Rat", rat],
			["Crate", "Node3D"],
			["Crate/State", "WsrfStateNode", shortcut],
			["Spark", "Node3D"],
			[
				"Spark/State",
				"WsrfStateNode",
				{"actor_origin": WsrfStateNode.ORIGIN_RUNTIME_SPAWNED}
			],
			["Spark/Rat", rat],
			["Vault/Guard/Flea", rat],
		]
	)
