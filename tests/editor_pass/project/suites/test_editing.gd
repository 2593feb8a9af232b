@tool
extends "res://support/editor_test.gd"

const Presets := preload("res://addons/wsrf/editor/presets.gd")


func test_giving_a_preset_covers_the_selection_in_one_step_that_undo_erases() -> void:
	var root := await open(write_level([["A", "Node3D"], ["B", "Node2D"]]))
	var untouched := await save()
	var nodes: Array[Node] = [root.get_node("A"), root.get_node("B")]
	var menu := panels().scene_menu.preset_menu(nodes, Presets.RESET_MODES)
	menu.index_pressed.emit(_index_of(menu, "Enemy"))
	menu.free()
	for node in nodes:
		check_eq(state_of(node).reset_policy.resource_path, PRESETS % "enemy")
	var made := await save()
	check_eq(made.count('type="WsrfStateNode"'), 2)
	await undo()
	check_eq(await save(), untouched)
	await redo()
	check_eq(await save(), made, "with the same ids")


func test_giving_a_preset_gives_an_actor_the_preset_and_no_second_state_node() -> void:
	var nodes := [["A", "Node3D"], ["A/State", "WsrfStateNode"], ["Rat", write_actor("rat.tscn")]]
	var root := await open(write_level(nodes))
	Edits.give_preset(root.get_children(), load(PRESETS % "chest"))
	check_eq(root.find_children("*", "WsrfStateNode").size(), 2)
	check_eq(root.get_node("A/State").reset_policy.resource_path, PRESETS % "chest")
	check_eq(root.get_node("Rat/State").reset_policy, null, "that change would not be saved")
	await undo()
	check_eq(root.get_node("A/State").reset_policy, null)


func test_the_two_menus_group_every_preset_by_what_it_does() -> void:
	var resettable := [
		"Boss Add", "Destructible Prop", "Enemy", "Player", "Puzzle", "Summoned Ally"
	]
	var reset := {
		"Saved, and back at the resets that it answers": ["Default"] + resettable,
		"Saved, and reset until it is destroyed": ["Boss Until Defeated"],
	}
	var kept := {
		"Saved, and never reset": ["Persistent", "Shortcut"],
		"Saved, and used up once": ["Boss", "Chest", "Unique Pickup"],
	}
	check_eq([_groups(Presets.RESET_MODES), _groups(Presets.KEPT_MODES)], [reset, kept])


func test_a_preset_says_what_a_reset_a_return_and_a_save_do() -> void:
	var expected := {
		"enemy": ["even if it was freed, for Rest, PlayerDeath, Region", "as it began", "as it is"],
		"player": ["spawned is restored", "where the level puts it", "as it is"],
		"boss_until_defeated": ["while it lives", "as it began", "it stays so"],
		"persistent": ["leaves it", "as it was left.", "as it is"],
		"chest": ["leaves it", "as it was left.", "it stays so"],
	}
	for preset: String in expected:
		var lines := Presets.describe(load(PRESETS % preset)).split("\n")
		for index in 3:
			check(lines[index].begins_with(["A reset", "A return", "A save"][index]), preset)
			check_has(lines[index], expected[preset][index], preset)


func test_an_actors_section_shows_its_preset_and_changes_it_unless_it_is_an_instance() -> void:
	var rat := write_actor("rat.tscn", {}, {"reset_policy": PRESETS % "boss_until_defeated"})
	var root := await open(write_level([["Rat", rat], ["A", "Node3D"], ["A/S", "WsrfStateNode"]]))
	await select([root.get_node("Rat")])
	var preset: OptionButton = in_inspector("actor_section")[0].preset
	check_eq([preset.text, preset.disabled], ["Boss Until Defeated", true])
	await select([root.get_node("A")])
	preset = in_inspector("actor_section")[0].preset
	check_eq([preset.text, preset.disabled], ["Default", false])
	preset.item_selected.emit(_index_of(preset.get_popup(), "Player"))
	await frames(3)
	check_eq(root.get_node("A/S").reset_policy.resource_path, PRESETS % "player")
	check_eq(in_inspector("actor_section")[0].preset.text, "Player")


func test_a_scene_that_is_not_marked_shows_the_ids_that_it_has_when_it_is_run() -> void:
	var nodes := [["Main", "Node2D"], ["Slime", "Sprite2D"], ["Slime/State", "WsrfStateNode"]]
	var scene := write_scene("main.tscn", nodes)
	await select([(await open(scene)).get_node("Slime")])
	check_eq(in_inspector("actor_section")[0].stable_id.text, ids_in_game(scene).Slime)
	await select([await open(write_actor("rat.tscn"))])
	var field: LineEdit = in_inspector("actor_section")[0].stable_id
	check_eq([field.text, field.placeholder_text], ["", "One per instance"])


func test_mark_as_level_adds_one_marker_and_can_be_undone() -> void:
	var root := await open(write_scene("room.tscn", [["Room", "Node3D"]]))
	Edits.mark_as_level([root])
	Edits.mark_as_level([root])
	check_eq((await save()).count('type="WsrfLevel"'), 1)
	await undo()
	check_eq(root.get_child_count(), 0)


func test_assign_region_takes_tags_as_people_type_them_and_refuses_a_malformed_one() -> void:
	var rat := write_actor("rat.tscn")
	var root := await open(write_level([["Wing", "Node3D"], ["Wing/Rat", rat], ["Rat", rat]]))
	var dialog := panels().region_dialog
	dialog.ask([root.get_node("Wing"), root.get_node("Rat")])
	dialog.picker.field.text = "Keep..Top"
	dialog.confirmed.emit()
	check(dialog.visible and not root.get_node("Rat").has_meta(Edits.REGIONS))
	dialog.picker.field.text = " Keep , ,keep, Crypt"
	dialog.confirmed.emit()
	await frames()
	for path: String in ["Wing/Rat", "Rat"]:
		check_eq(Array(Tools.describe(root.get_node(path)).regions), ["Keep", "Crypt"], path)
	await undo()
	check(not "wsrf_regions" in await save())


func test_an_instances_id_and_regions_are_shown_and_edited_on_its_root() -> void:
	var rat := write_actor("rat.tscn", {}, {"regions": PackedStringArray(["Sewer"])})
	var wing := ["Wing", "Node3D", {"metadata/wsrf_regions": "Keep"}]
	var level := write_level([wing, ["Wing/Rat", rat]])
	var root := await open(level)
	await select([root.get_node("Wing/Rat")])
	var section: Node = in_inspector("actor_section")[0]
	var old_id: String = section.stable_id.text
	check_eq(old_id, ids_in_game(level)["Wing/Rat"])
	check_eq(section.effective_regions.text, "Sewer, Keep")

	section.picker.field.text = "Crypt"
	section.picker.submit()
	await frames(3)
	section = in_inspector("actor_section")[0]
	section.local_id.text = " king "
	section.local_id.text_submitted.emit("")
	await frames(3)
	var saved := await save()
	section = in_inspector("actor_section")[0]
	check_eq(section.effective_regions.text, "Sewer, Crypt, Keep")
	check_has(saved, 'metadata/wsrf_id = "king"')
	check_has(saved, 'metadata/wsrf_regions = PackedStringArray("Crypt")')
	check(not "[editable" in saved)
	check_eq(section.stable_id.text, ids_in_game(level)["Wing/Rat"])
	await undo()
	await frames(3)
	check_eq(in_inspector("actor_section")[0].stable_id.text, old_id)


func test_the_preset_picker_sets_a_preset_or_a_private_copy_of_it() -> void:
	var state := (await open(write_actor("rat.tscn"))).get_node("State")
	await select([state])
	await _choose_preset("Shortcut")
	check_eq(state.reset_policy.resource_path, PRESETS % "shortcut")
	await _choose_preset("Custom")
	check(state.reset_policy != load(PRESETS % "shortcut"))
	check_eq(state.reset_policy.persistence_mode, WsrfResetPolicy.MODE_PERSISTENT)
	await _choose_preset("Default")
	check_eq(state.reset_policy, null)


func test_a_preset_warns_against_being_edited_and_its_copy_does_not() -> void:
	var is_note := func(label: Label) -> bool: return "Choose Custom" in label.text
	for policy: Resource in [load(PRESETS % "enemy"), load(PRESETS % "enemy").duplicate()]:
		EditorInterface.edit_resource(policy)
		await frames(3)
		var labels := EditorInterface.get_inspector().find_children("*", "Label", true, false)
		check_eq(labels.any(is_note), not policy.resource_path.is_empty())


func test_the_region_picker_offers_the_projects_tags_and_keeps_any_other() -> void:
	set_setting("wsrf/tags/regions", PackedStringArray([" Keep ", "", "crypt"]))
	var regions := PackedStringArray(["Odd.One", "CRYPT"])
	var state := (await open(write_actor("rat.tscn", {}, {"regions": regions}))).get_node("State")
	await select([state])
	var menu := _opened_tag_menu()
	check_eq(_items(menu), {"Default": false, "Keep": false, "crypt": true, "Odd.One": true})
	menu.index_pressed.emit(_index_of(menu, "Keep"))
	check_eq(Array(state.regions), ["Odd.One", "CRYPT", "Keep"])
	await undo()
	check_eq(state.regions, regions)


func test_the_reason_picker_offers_the_shipped_tags_and_the_projects() -> void:
	set_setting("wsrf/tags/reasons", PackedStringArray(["FullMoon"]))
	var policy := WsrfResetPolicy.new()
	policy.reset_triggers = ["rest"]
	EditorInterface.edit_resource(policy)
	await frames(3)
	var menu := _opened_tag_menu()
	check_eq(_items(menu).size(), 7)
	check(_items(menu).Rest and not _items(menu).PlayerDeath)
	menu.index_pressed.emit(_index_of(menu, "FullMoon"))
	menu.index_pressed.emit(_index_of(menu, "Rest"))
	check_eq(Array(policy.reset_triggers), ["FullMoon"])


func _choose_preset(title: String) -> void:
	var choices: OptionButton = in_inspector("preset_property")[0].choices
	choices.item_selected.emit(_index_of(choices.get_popup(), title))
	await frames(3)


func _opened_tag_menu() -> PopupMenu:
	var button: MenuButton = in_inspector("list_property")[0].picker.menu
	button.about_to_popup.emit()
	return button.get_popup()


func _items(menu: PopupMenu) -> Dictionary:
	var items := {}
	for index in menu.item_count:
		items[menu.get_item_text(index)] = menu.is_item_checked(index)
	return items


func _index_of(menu: PopupMenu, text: String) -> int:
	return _items(menu).keys().find(text)


func _groups(modes: Array[int]) -> Dictionary:
	var menu := panels().scene_menu.preset_menu([], modes)
	var groups := {}
	for index in menu.item_count:
		if menu.is_item_separator(index):
			groups[menu.get_item_text(index)] = []
		else:
			groups.values()[-1].append(menu.get_item_text(index))
			check_has(menu.get_item_tooltip(index), "A save: ")
	menu.free()
	return groups
