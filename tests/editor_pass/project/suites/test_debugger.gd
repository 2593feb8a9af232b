@tool
extends "res://support/editor_test.gd"
## Runs a real game from the editor, and uses the World State tab on it.

const StateTab := preload("res://addons/wsrf/editor/debugger/state_tab.gd")

const TIMEOUT := 180.0
const GAME := """extends Node3D
func _ready():
	for number in %d:
		var extra := Node3D.new()
		extra.name = "Extra%%05d" %% number
		extra.add_child(WsrfStateNode.new())
		add_child(extra)
	await get_tree().process_frame
	await get_tree().process_frame
	if not has_node("Doomed"):
		return
	$Gate.armour = 8
	$Gate/State.capture_baseline()
	$Doomed.queue_free()
	$"Rat [b]".rotation_order = EULER_ORDER_ZYX
	$Gate.position.x = 3
	$Gate.health = 40
	$Gate.bag.append("[b]key")
	$Gate.prices.key = 9
	$Gate.lock.turns = 0
	$Gate/Latch.free()
	$Gate/Lamp.visible = false
	$Gate.armour = 7
"""
const GATE := """extends Node3D
class Lock:
	var turns := 2
var health := 100
var armour := 7
var bag := [1]
var prices := {"key": 5, "map": 6}
var lock := Lock.new()
"""


func test_it_shows_filters_explains_and_resets_a_running_game() -> void:
	var tab := await _play(0)
	await until(func() -> bool: return "Destroyed" in str(_rows(tab)), "the records come")
	var rows := _rows(tab)
	check_eq(rows.size(), 3)
	check_eq(rows[0].slice(0, 2), [stem.get_file() + "level", "Doomed"])
	check_eq(rows[1].slice(1), ["Gate", "Loaded", "Default", "Persistent"])
	check_has(rows[2][4], "Resettable: Rest, PlayerDeath")

	tab.records.search.text = " sEwEr "
	tab.records.search.text_changed.emit("")
	await until(func() -> bool: return _rows(tab).size() == 2, "a search by region")
	tab.records.table.get_root().get_child(1).select(0)
	await until(func() -> bool: return "rotation_order" in tab.actor.get_parsed_text(), "a change")
	check_has(tab.actor.get_parsed_text(), "Rat [b]", "names are not taken for BBCode")
	tab.reason.text = "FullMoon"
	await until(func() -> bool: return "trigger" in tab.actor.get_parsed_text(), "the explanation")

	tab.records.presence.select(WsrfSubsystem.PRESENCE_DESTROYED)
	await until(func() -> bool: return _rows(tab).size() == 1, "a filter by presence")
	tab.reason.text = "rest"
	tab.reset_button.pressed.emit()
	await until(func() -> bool: return tab.reports.seen == 1, "the report")
	var report := tab.reports.get_root().get_child(0)
	check_has(report.get_text(0), "1 respawned")
	check_eq(report.get_child_count(), 7, "a row for each phase")
	await until(func() -> bool: return _rows(tab).is_empty(), "nothing is destroyed now")

	tab.region.text = "A..B"
	tab.reset_button.pressed.emit()
	await until(func() -> bool: return tab.reports.seen == 2, "the refusal")
	check_has(tab.reports.get_root().get_child(0).get_child(0).get_text(0), '"A..B"')
	EditorInterface.stop_playing_scene()
	await until(func() -> bool: return tab.reset_button.disabled, "it notices the end")


func test_it_shows_each_changed_value_beside_its_baseline_and_cuts_no_column_off() -> void:
	var tab := await _play(0)
	await until(func() -> bool: return "Destroyed" in str(_rows(tab)), "the records come")
	var table := tab.records.table
	table.get_root().get_child(1).select(0)
	# Until the answer comes, the tab may still show an actor of the game before this one.
	await until(func() -> bool: return "Latch" in tab.actor.get_parsed_text(), "the changes")
	var text := tab.actor.get_parsed_text()
	var rows := [
		["position", "(0.0, 0.0, 0.0)", "(3.0, 0.0, 0.0)"],
		["health", "100", "40"],
		["armour", "8", "7"],
		["bag", "[1]", '[1, "[b]key"]'],
		['prices["key"]', "5", "9"],
		["lock.turns", "2", "0"],
		["Latch", "present", "gone"],
		["Lamp:visible", "true", "false"],
	]
	for row: Array in rows:
		check_has(text, "".join(row))
	check("scale" not in text and "map" not in text, "what has not changed is not listed")

	var font := table.get_theme_font(&"font")
	var font_size := table.get_theme_font_size(&"font_size")
	for row: Array in _rows(tab):
		for column in 4:
			var width := font.get_string_size(row[column], 0, -1, font_size).x
			check(table.get_column_width(column) >= width, row[column])


func test_ten_thousand_records_come_a_page_at_a_time_and_only_while_it_is_open() -> void:
	var tab := await _play(10_000)
	await until(func() -> bool: return "10003 records" in tab.records.count.text, "the count", 90)
	check_eq(_rows(tab).size(), 200)
	tab.records.next_page.pressed.emit()
	await until(func() -> bool: return "Extra00199" in _rows(tab)[0][1], "the second page")
	var paths := _rows(tab).map(func(row: Array) -> String: return row[1])
	check_eq(paths, range(199, 399).map(func(number: int) -> String: return "Extra%05d" % number))
	tab.records.search.text = "extra0999"
	await until(func() -> bool: return _rows(tab).size() == 10, "a search of all of them")

	var questions := []
	var note := func(message: String, _question: Dictionary) -> void: questions.append(message)
	tab.asked.connect(note)
	await until(func() -> bool: return not questions.is_empty(), "it polls while open")
	panels().debugger.dock.close()
	questions.clear()
	await seconds(2.0)
	check_eq(questions, [])
	tab.asked.disconnect(note)


func test_a_level_that_never_loaded_is_named_and_its_pending_restore_can_be_found() -> void:
	write_level([["Bat", write_actor("bat.tscn")]], "attic.tscn")
	Tools.rebuild_manifest()
	var tab := await _play(0)
	await until(func() -> bool: return tab.records.count.text == "4 records", "the records come")
	tab.reset_button.pressed.emit()
	tab.records.pending.button_pressed = true
	await until(func() -> bool: return _rows(tab).size() == 1, "the filter")
	var expected := [stem.get_file() + "attic", "Bat", "Pending restore, Streamed out"]
	check_eq(_rows(tab)[0].slice(0, 3), expected)
	tab.records.pending.button_pressed = false


func test_a_node_that_only_a_whole_game_save_holds_is_not_called_resettable() -> void:
	set_setting("wsrf/tracking/everything", true)
	var tab := await _play(0)
	await until(func() -> bool: return "Destroyed" in str(_rows(tab)), "the records come")
	var policies := {}
	for row: Array in _rows(tab):
		policies[row[1]] = row[4]
	check_eq(policies.get("Level"), "Only saved: it has no state node")
	check_eq(policies.get("Gate"), "Persistent")


func test_it_saves_and_loads_the_running_game_and_shows_a_refusal() -> void:
	var tab := await _play(0)
	var newest := func() -> String:
		var item := tab.reports.get_root().get_first_child()
		return item.get_text(0) if item else ""
	# The tab may still show the rows of the game before this one.
	var is_dead := func() -> bool:
		return stem.get_file() in str(_rows(tab)) and "Destroyed" in str(_rows(tab))
	await until(is_dead, "the records come")
	tab.save_path.text = " tab.save "
	tab.save_button.pressed.emit()
	await until(func() -> bool: return newest.call() == 'Saved to "user://tab.save"', "the save")
	check(FileAccess.file_exists("user://tab.save"))
	tab.reason.text = "Rest"
	tab.reset_button.pressed.emit()
	await until(func() -> bool: return "1 respawned" in newest.call(), "the reset")
	await until(func() -> bool: return not is_dead.call(), "the reset's state")
	tab.load_button.pressed.emit()
	await until(func() -> bool: return newest.call().begins_with("Load"), "the load")
	check_eq(tab.reports.get_root().get_first_child().get_icon(0), _icon(&"StatusSuccess"))
	await until(is_dead, "the saved state")

	tab.save_path.text = "res://tab.save"
	tab.save_button.pressed.emit()
	await until(func() -> bool: return "Could not save" in newest.call(), "a refused save")
	tab.save_path.text = "missing.save"
	tab.load_button.pressed.emit()
	await until(func() -> bool: return tab.reports.seen == 3, "a refused load")
	check_has(tab.reports.get_root().get_child(0).get_child(0).get_text(0), "user://missing.save")
	EditorInterface.stop_playing_scene()
	await until(func() -> bool: return tab.save_button.disabled, "it notices the end")


func test_it_is_a_tab_of_the_bottom_panel_and_not_one_of_the_debuggers() -> void:
	var dock := panels().debugger.dock
	dock.make_visible()
	await frames(2)
	check_eq(dock.get_parent().get_class(), "EditorBottomPanel")
	check(panels().debugger.tabs[0].is_visible_in_tree())


func _icon(name: StringName) -> Texture2D:
	return EditorInterface.get_editor_theme().get_icon(name, &"EditorIcons")


func _play(extras: int) -> StateTab:
	var rat := write_actor("rat.tscn", {}, {"regions": PackedStringArray(["Sewer"])})
	var gate := write("gate.gd", GATE)
	var nodes := [
		["Level", "Node3D", {"script": write("game.gd", GAME % extras)}],
		["Doomed", rat],
		["Rat [b]", rat],
		["Gate", "Node3D", {"script": gate}],
		["Gate/Latch", "Node3D"],
		["Gate/Lamp", "Node3D"],
		["Gate/State", "WsrfStateNode", {"reset_policy": PRESETS % "shortcut"}],
	]
	EditorInterface.play_custom_scene(write_scene("level.tscn", nodes))
	var tab := panels().debugger.tabs[0]
	await until(func() -> bool: return not tab.reset_button.disabled, "the game answers")
	tab.records.search.clear()
	tab.records.presence.select(0)
	tab.region.clear()
	panels().debugger.dock.make_visible()
	return tab


func _rows(tab: StateTab) -> Array:
	var cells := func(row: TreeItem) -> Array: return range(5).map(row.get_text)
	return tab.records.table.get_root().get_children().map(cells)
