@tool
extends "res://support/editor_test.gd"
## Every id here is read from a running game, so the editor's derivation is not its own judge.


func test_pinning_changes_no_id_and_saving_twice_changes_nothing() -> void:
	var level := _cellar()
	var before := ids_in_game(level)
	check_eq(before.size(), 6)
	await open(level)
	var saved := await save()
	check_eq(saved.count("metadata/wsrf_id"), 5, "two rats, the crate, the nest and the vault")
	check_eq(ids_in_game(level), before)
	check_eq(await save(), saved)
	await close()
	await open(level)
	check_eq(await save(), saved, "after reopening")


func test_the_editor_shows_the_id_that_the_game_derives() -> void:
	var level := _cellar()
	var root := await open(level)
	var ids := ids_in_game(level)
	for path: String in ids:
		check_eq(Tools.describe(root.get_node(path)).stable_id, ids[path], path)


func test_renaming_and_moving_keep_ids_even_before_the_first_save() -> void:
	var level := _cellar()
	var before := ids_in_game(level)
	var root := await open(level)
	root.get_node("Rats/Rat1").name = "King"
	root.get_node("Rats/Rat2").reparent(root)
	root.get_node("Nest").name = "Burrow"
	root.get_node("Vault").reparent(root.get_node("Rats"))
	await frames()
	await save()
	var after := ids_in_game(level)
	check_eq(after["Rats/King"], before["Rats/Rat1"])
	check_eq(after["Rat2"], before["Rats/Rat2"])
	check_eq(after["Burrow/Pup"], before["Nest/Pup"])
	check_eq(after["Rats/Vault/Guard"], before["Vault/Guard"])


func test_a_duplicate_gets_a_new_id_even_if_it_comes_first() -> void:
	var level := _cellar()
	var before := ids_in_game(level)
	var root := await open(level)
	await select([root.get_node("Rats/Rat2"), root.get_node("Nest")])
	await press(KEY_D, true)
	root.get_node("Rats").move_child(root.get_node("Rats/Rat3"), 0)
	await save()
	var after := ids_in_game(level)
	check_eq(after.merged(before, true), after, "the originals keep theirs")
	check(after["Rats/Rat3"] not in before.values())
	check(after["Nest2/Pup"] not in before.values())


func test_a_pasted_copy_never_gets_the_id_of_its_deleted_original() -> void:
	var level := _cellar()
	var before := ids_in_game(level)
	var root := await open(level)
	await select([root.get_node("Crate")])
	await press(KEY_C, true)
	await press(KEY_DELETE, false, true)
	check(not root.has_node("Crate"))
	await select([root])
	await press(KEY_V, true)
	await save()
	check(ids_in_game(level)["Crate"] not in before.values())


func test_a_new_actor_in_a_deleted_ones_place_gets_a_new_id() -> void:
	var level := _cellar()
	var before := ids_in_game(level)
	var root := await open(level)
	root.get_node("Rats/Rat1").free()
	_place(stem + "rat.tscn", root.get_node("Rats"), "Rat1")
	await save()
	check(ids_in_game(level)["Rats/Rat1"] not in before.values())


func test_undoing_a_deletion_brings_the_id_back() -> void:
	var level := _cellar()
	var before := ids_in_game(level)
	var root := await open(level)
	await select([root.get_node("Crate")])
	await press(KEY_DELETE, false, true)
	check(not '"Crate"' in await save())
	await undo()
	await save()
	check_eq(ids_in_game(level), before)


func test_changing_an_actors_type_keeps_its_id() -> void:
	var level := _cellar()
	var before := ids_in_game(level)
	var root := await open(level)
	var old := root.get_node("Crate")
	var body := StaticBody3D.new()
	body.name = "Crate"
	body.set_meta(&"wsrf_id", old.get_meta(&"wsrf_id"))
	old.replace_by(body)
	await save()
	old.free()
	check_eq(ids_in_game(level), before)


func test_a_rename_survives_the_reload_that_follows_a_change_to_a_sub_scene() -> void:
	var level := _cellar()
	var before := ids_in_game(level)
	var root := await open(level)
	var old_root := root.get_instance_id()
	root.get_node("Rats/Rat1").name = "King"
	# The editor compares the files' times, in seconds.
	await seconds(1.1)
	(await open(stem + "rat.tscn")).position.y = 1.0
	await save()
	check((await open(level)).get_instance_id() != old_root, "the editor rebuilt the level")
	await save()
	check_eq(ids_in_game(level)["Rats/King"], before["Rats/Rat1"])


func test_the_root_of_an_actors_own_scene_is_never_pinned() -> void:
	await open(write_actor("rat.tscn"))
	check(not "wsrf_id" in await save())


func test_instances_that_inherit_one_id_are_each_pinned_to_the_id_they_had() -> void:
	var rat := write_actor("rat.tscn", {"metadata/wsrf_id": "rat"})
	var level := write_level([["First", rat], ["Second", rat]])
	var before := ids_in_game(level, true)
	await open(level)
	var saved := await save()
	check_eq(saved.count("metadata/wsrf_id ="), 2)
	check_eq(ids_in_game(level), before)


func test_no_id_is_shown_that_the_game_would_not_derive() -> void:
	var root := await open(write_level([["Rat", write_actor("rat.tscn")]]))
	var rat := root.get_node("Rat")
	check(not Tools.describe(rat).stable_id.is_empty())
	root.scene_file_path = ""
	Tools.forget_outline()
	check_eq(Tools.describe(rat).stable_id, "", "in a level that has no file yet")
	rat.set_scene_instance_load_placeholder(true)
	Tools.forget_outline()
	check_eq(Tools.describe(rat), {}, "on an instance that loads as a placeholder")


func _cellar() -> String:
	var rat := write_actor("rat.tscn")
	var nest := write_scene("nest.tscn", [["Nest", "Node3D"], ["Pup", rat], ["Runt", rat]])
	return write_level(
		[
			["Rats", "Node3D"],
			["Rats/Rat1", rat],
			["Rats/Rat2", rat],
			["Crate", "Node3D"],
			["Crate/State", "WsrfStateNode"],
			["Nest", nest],
			["Vault", write_level([["Guard", rat]], "vault.tscn")],
		]
	)


func _place(scene: String, parent: Node, name: String) -> void:
	var node: Node = load(scene).instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE)
	node.name = name
	parent.add_child(node)
	node.owner = EditorInterface.get_edited_scene_root()
