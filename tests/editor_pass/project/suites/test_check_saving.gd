@tool
extends "res://support/editor_test.gd"
## Project > Tools > WSRF > Check Saving.

const TIMEOUT := 600
const SCORE := "extends Node\nvar coins := 0\nfunc _input(_event):\n\tcoins = 7\n"


func test_it_lists_a_difference_and_a_click_opens_its_node() -> void:
	var level := write_level([["Score", "Node", {"script": write("score.gd", SCORE)}]])
	var dialog := _open(level)
	await dialog.start()
	check_eq(dialog.status.text, "1 difference after 1 load.")
	var row: TreeItem = dialog.findings.get_root().get_child(0)
	check_eq([row.get_text(0), row.get_text(1)], ["Level/Score", "coins is 0, not 7"])
	check_has(row.get_text(2), "WsrfStateNode")
	row.select(0)
	await frames(5)
	var score := EditorInterface.get_edited_scene_root().get_node("Score")
	check_eq(Array(EditorInterface.get_selection().get_selected_nodes()), [score])
	dialog.hide()


func test_closing_it_stops_the_game() -> void:
	var home := OS.get_user_data_dir()
	var dialog := _open(write_level([]))
	dialog.fields.seconds.text = "1000000"
	dialog.start()
	check_has(dialog.status.text, "Round 1 of 1")
	check_eq(OS.get_user_data_dir(), home, "the editor keeps its own user://")
	dialog.hide()
	await until(func() -> bool: return "stopped" in dialog.status.text, "it has stopped")


func test_a_wrong_scene_is_named() -> void:
	var dialog := _open("nowhere.tscn")
	await dialog.start()
	check_has(dialog.status.text, 'no scene "nowhere.tscn"')
	dialog.hide()


func _open(scene: String) -> Panels.CheckDialog:
	var dialog := panels().check_dialog
	dialog.open()
	dialog.fields.scene.text = scene
	dialog.fields.seconds.text = "1"
	dialog.fields.rounds.text = "1"
	return dialog
