@tool
extends "res://support/editor_test.gd"

const RAT := "extends Node3D\nvar times_killed := 0\nvar quest: Resource\nvar friend: Node\n"


func test_ticking_properties_writes_entries_that_validation_accepts() -> void:
	var state := await _open_rat()
	var dialog := await _browse("excluded_properties")
	check_eq(_headings(dialog), ["Rat", "Lamp"], "not the state node, and not the inner actor")
	for entry: String in ["times_killed", "Lamp:omni_range", "Lamp:"]:
		await _click(dialog, entry)
	check_eq(Array(state.excluded_properties), ["times_killed", "Lamp:omni_range", "Lamp:"])
	check_eq(Array(Tools.describe(state.get_parent()).warnings), [])
	dialog.hide()
	await undo()
	check("Lamp:" not in state.excluded_properties)


func test_an_entry_that_was_typed_loosely_shows_as_ticked_and_can_be_unticked() -> void:
	var state := await _open_rat()
	var picker: Node = _picker("extra_properties")
	picker.field.text = " lamp : Omni_Range, ,rotation_order, Lamp:omni_range"
	picker.submit()
	check_eq(Array(state.extra_properties), ["lamp : Omni_Range", "rotation_order"])
	var dialog := await _browse("extra_properties")
	check(_rows(dialog)["Lamp:omni_range"].is_checked(0))
	check("Lamp:" not in _rows(dialog), "a whole node can only be excluded")
	await _click(dialog, "Lamp:omni_range")
	check_eq(Array(state.extra_properties), ["rotation_order"])
	dialog.hide()


func test_the_filter_takes_words_of_the_node_and_the_property() -> void:
	await _open_rat()
	var dialog := await _browse("extra_properties")
	dialog.search.text = " RANGE  lamp omni"
	dialog.search.text_changed.emit("")
	check_eq(_rows(dialog).keys(), ["Lamp:omni_range"])
	dialog.hide()


func test_for_owned_resources_only_what_can_hold_one_is_offered() -> void:
	await _open_rat()
	var dialog := await _browse("owned_resources")
	check_eq(_rows(dialog).keys(), ["quest", "Lamp:light_projector"])
	dialog.hide()


func _open_rat() -> WsrfStateNode:
	var nodes := [
		["Rat", "Node3D", {"script": write("rat.gd", RAT)}],
		["State", "WsrfStateNode"],
		["Lamp", "OmniLight3D"],
		["Flea", "Node3D"],
		["Flea/State", "WsrfStateNode"],
	]
	var state := (await open(write_scene("rat.tscn", nodes))).get_node("State")
	await select([state])
	return state


func _picker(property: String) -> Node:
	var edits_it := func(it: EditorProperty) -> bool: return it.get_edited_property() == property
	return in_inspector("list_property").filter(edits_it)[0].picker


func _browse(property: String) -> AcceptDialog:
	_picker(property).browse.pressed.emit()
	await frames(2)
	return _picker(property).dialog


func _headings(dialog: AcceptDialog) -> Array:
	return dialog.list.get_root().get_children().map(
		func(it: TreeItem) -> String: return it.get_text(0)
	)


## The visible rows, by their entries.
func _rows(dialog: AcceptDialog) -> Dictionary:
	var rows := {}
	for heading: TreeItem in dialog.list.get_root().get_children():
		for row in heading.get_children():
			if row.is_visible_in_tree():
				rows[row.get_metadata(0)] = row
	return rows


func _click(dialog: AcceptDialog, entry: String) -> void:
	var row: TreeItem = _rows(dialog)[entry]
	row.uncollapse_tree()
	row.select(0)
	dialog.list.edit_selected()
	await frames(3)
