@tool
extends "res://support/editor_test.gd"

const Dialog := preload("res://addons/wsrf/editor/proposals/proposal_dialog.gd")

const TIMEOUT := 180.0


func test_it_guesses_from_names_and_node_types_and_looks_into_rooms() -> void:
	var scripted := {"script": write("thing.gd", "extends Node\n")}
	var slime := write_scene("slime.tscn", [["Slime", "CharacterBody2D"]])
	var hitbox := write_scene("hitbox.tscn", [["Hitbox", "Area2D", scripted]])
	var knight := [["Knight", "CharacterBody3D"], ["Eye", "Camera3D"], ["Hitbox", hitbox]]
	var room := [["Room", "Node2D", scripted], ["A", slime], ["B", slime]]
	var nodes := [
		["Knight", write_scene("knight.tscn", knight)],
		["Room", write_scene("boss_room.tscn", room)],
		["Slime", slime],
		["Door", write_scene("BossDoor2.tscn", [["Door", "Node3D", scripted]])],
		["Coins", write_scene("gold-coins.tscn", [["Coins", "Area2D", scripted]])],
		["Ball", write_scene("ball.tscn", [["Ball", "RigidBody3D"]])],
		["Tree", write_scene("monkey_tree.tscn", [["Tree", "Node3D", scripted]])],
		["Wall", write_scene("gate_wall.tscn", [["Wall", "StaticBody3D"]])],
		["Pillar", write_scene("pillar.tscn", [["Pillar", "StaticBody3D"]])],
		["Hud", write_scene("player_hud.tscn", [["Hud", "Control", scripted]])],
		["Rat", write_actor("rat.tscn")],
	]
	await open(write_level(nodes))
	var expected := {
		"knight": [true, "1", "Player"],
		"boss_room": [false, "1", "Default"],
		"slime": [true, "3", "Enemy"],
		"BossDoor2": [true, "1", "Persistent"],
		"gold-coins": [true, "1", "Unique Pickup"],
		"ball": [true, "1", "Default"],
		"monkey_tree": [true, "1", "Default"],
		"gate_wall": [false, "1", "Persistent"],
		"pillar": [false, "1", "Default"],
		"player_hud": [false, "1", "Default"],
	}
	var rows := _propose()
	for scene: String in rows:
		var row: TreeItem = rows[scene]
		var preset := _presets(row)[int(row.get_range(Dialog.Column.PRESET))]
		var shown := [row.is_checked(0), row.get_text(Dialog.Column.COUNT), preset]
		check_eq(shown, expected.get(scene), scene)
	check_eq(rows.size(), expected.size())
	check_eq(_dialog().ok_button_text, "Apply to 6 Scenes")
	check_has(_dialog().summary.text, "where the level puts it")
	_dialog().hide()


func test_it_changes_the_accepted_files_and_one_undo_takes_all_back() -> void:
	var slime := write_scene("slime.tscn", [["Slime", "CharacterBody2D"]])
	var ball := write_scene("ball.tscn", [["Ball", "RigidBody2D"]])
	var bat := write_scene("bat.tscn", [["Bat", "CharacterBody2D"]])
	var untouched := FileAccess.get_file_as_string(bat)
	var level := write_level([["Slime", slime], ["Ball", ball], ["Bat", bat]])
	(await open(ball)).set(&"mass", 7.0)
	(await open(level)).get_node("Slime").position.x = 12
	var rows := _propose()
	rows.bat.set_checked(0, false)
	rows.ball.set_range(Dialog.Column.PRESET, _presets(rows.ball).find("Puzzle"))
	await _apply()
	check_eq([_presets_in(slime), _presets_in(ball)], [["enemy"], ["puzzle"]])
	check_eq(FileAccess.get_file_as_string(bat), untouched)
	check_has(FileAccess.get_file_as_string(ball), "mass = 7.0", "an open scene's changes")
	check_eq(Array(EditorInterface.get_open_scenes()), [ball, level])
	var root := EditorInterface.get_edited_scene_root()
	check_eq([root.scene_file_path, root.get_node("Slime").position.x], [level, 12.0])
	check(state_of(root.get_node("Slime")) != null, "the level shows it")
	check_eq(_propose().keys(), ["bat"])
	_dialog().hide()

	await _step(undo)
	check_eq([_presets_in(slime), _presets_in(ball)], [[], []])
	check_eq(state_of(EditorInterface.get_edited_scene_root().get_node("Slime")), null)
	await _step(redo)
	check_eq([_presets_in(slime), _presets_in(ball)], [["enemy"], ["puzzle"]])
	await save()
	check_eq(ids_in_game(level).keys().size(), 2, "the game has the two actors")


func test_an_inherited_scene_gets_its_preset_and_no_second_state_node() -> void:
	var slime := write_scene("slime.tscn", [["Slime", "CharacterBody2D"]])
	var king := write_scene("slime_boss.tscn", [["King", slime]])
	await open(write_level([["King", king], ["Slime", slime]]))
	_propose()
	await _apply()
	check_eq([_presets_in(slime), _presets_in(king)], [["enemy"], ["boss_until_defeated"]])
	await _step(undo)
	check_eq([_presets_in(slime), _presets_in(king)], [[], []])
	check("WsrfStateNode" not in FileAccess.get_file_as_string(king))


func test_with_nothing_to_propose_it_says_why() -> void:
	check_eq(_propose(), {})
	check_has(_dialog().intro.text, "Open a level")
	await open(write_level([["Rat", write_actor("rat.tscn")]]))
	check_eq(_propose(), {})
	check_has(_dialog().intro.text, "has a state node")
	check(_dialog().get_ok_button().disabled)
	_dialog().hide()


func _dialog() -> Dialog:
	return panels().proposal_dialog


## The rows, by the names that the test gave their files.
func _propose() -> Dictionary:
	_dialog().propose()
	var rows := {}
	for row in _dialog().table.get_root().get_children():
		rows[str(row.get_metadata(0)).trim_prefix(stem).get_basename()] = row
	return rows


func _presets(row: TreeItem) -> PackedStringArray:
	return row.get_text(Dialog.Column.PRESET).split(",")


func _apply() -> void:
	await _step(_dialog().get_ok_button().pressed.emit)


func _step(start: Callable) -> void:
	# The editor notices a changed file by its time, which counts whole seconds.
	var later := Time.get_unix_time_from_system() + 1.1
	await until(func() -> bool: return Time.get_unix_time_from_system() > later, "a second")
	var ended := []
	_dialog().files.finished.connect(ended.append.bind(true), CONNECT_ONE_SHOT)
	await start.call()
	await until(func() -> bool: return not ended.is_empty(), "the files are written", 90)
	await frames(2)


## The preset of each state node of the file's root.
func _presets_in(path: String) -> Array:
	var scene: PackedScene = ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)
	var root := scene.instantiate()
	var presets := []
	for state: WsrfStateNode in root.find_children("*", "WsrfStateNode", false):
		presets.append(state.reset_policy.resource_path.get_file().get_basename())
	root.free()
	return presets
