extends "fixtures/barracks_test.gd"
## A respawn gives what instantiating the level gave. Each test looks at the engine's result first.

const QUARRY := FOLDER + "quarry.tscn"


func test_overrides_follow_an_inner_node_that_its_scene_has_renamed() -> void:
	await _open_old_quarry()
	await _holds_through_respawn(
		["Golem"],
		func(): return [at("Golem/Eye").omni_range, at("Golem/Eye/Lid") != null],
		[21.0, true]
	)


func test_an_inner_actor_that_its_scene_has_renamed_keeps_the_levels_overrides() -> void:
	await _open_old_quarry()
	var groups := []
	WorldStateSubsystem.actor_respawned.connect(
		func(_id, actor): groups.assign(actor.get_groups()), CONNECT_ONE_SHOT
	)
	await respawn(["Golem/Heart"])
	check(&"cores" in groups)


func test_a_child_has_its_script_values_and_groups_when_it_is_parented() -> void:
	await _open_quarry()
	await _holds_through_respawn(
		["Golem"], func(): return at("Golem/Passenger").get_meta("_parented"), [&"Golem", 2, true]
	)


func test_a_placeholder_stays_one_and_keeps_its_overrides() -> void:
	await _open_quarry()
	await _holds_through_respawn(["Golem"], func(): return at("Golem/Later") is InstancePlaceholder)
	check_eq(at("Golem/Later").get_stored_values(), {"rank": 6})


func test_a_script_that_the_level_removed_stays_removed() -> void:
	await _open_quarry()
	await _holds_through_respawn(["Golem"], func(): return at("Golem/Rune").get_script() == null)


func test_an_overridden_local_resource_reaches_every_node_that_shared_it() -> void:
	await _open_quarry()
	await _holds_through_respawn(
		["Golem"],
		func(): return at("Golem/Arm").material_override == at("Golem/Chest").material_override
	)
	check_eq(at("Golem/Arm").material_override.albedo_color, Color.RED)


func test_a_local_resource_that_the_level_gave_an_instance_knows_its_scene() -> void:
	await _open_quarry()
	await _holds_through_respawn(
		["Golem"], func(): return at("Golem").pouch.get_local_scene() == at("Golem")
	)


func test_an_inline_actor_shares_the_levels_local_resources() -> void:
	await _open_quarry()
	var alarm: Material = at("Wall").material_override
	await _holds_through_respawn(
		["Statue"],
		func(): return [at("Statue/Head").material_override, at("Statue").pouch.lining],
		[alarm, alarm]
	)


func test_buttons_stay_in_one_group_whichever_of_them_respawn() -> void:
	await _open_quarry()
	for paths in [["Left", "Right"], ["Left"]]:
		await _holds_through_respawn(
			paths, func(): return at("Left").button_group.get_buttons().size(), 2
		)


func test_a_copied_local_resource_is_set_up_and_has_its_own_packed_arrays() -> void:
	await _open_quarry()
	for turn in 2:
		await respawn(["Statue"])
		check_eq(at("Statue").get_meta("_seen").coins, [5, 5])
		check(at("Statue").pouch.has_meta("_is_set_up"))
		at("Statue").pouch.coins.append(9)


func test_a_path_that_is_meant_as_a_path_stays_one() -> void:
	await _open_quarry()
	var seen := func():
		return [at("Statue").get_meta("_seen").paints, at("Statue").get_meta("_seen").loose]
	await _holds_through_respawn(["Statue"], seen, [[^"Head"], ^"Head"])


func test_a_2d_root_has_its_owner_and_unique_names_as_it_enters_the_tree() -> void:
	await _check_what_enter_tree_finds("FlatScout")


func test_a_3d_root_has_its_owner_and_unique_names_as_it_enters_the_tree() -> void:
	if OS.is_debug_build():
		expect_warning("will make owner 'Quarry' inconsistent")
	await _check_what_enter_tree_finds("Scout")


func test_an_editor_connection_hears_what_ready_emits() -> void:
	await _open_quarry()
	check_eq(level.wakings, 1)
	await destroy(["Golem"])
	rest_cleanly()
	check_eq(level.wakings, 2)


func _check_what_enter_tree_finds(path: String) -> void:
	await _open_quarry()
	var entered := []
	var note := func(node): entered.append(str(node.name))
	tree.node_added.connect(note)
	await _holds_through_respawn([path], func(): return at(path).get_meta("_found"), [level, true])
	tree.node_added.disconnect(note)
	check_eq(entered, [path, "WsrfStateNode"], "no other node was announced")


func _open_quarry() -> void:
	await open(QUARRY)


## The scene is kept as text, since an export would save it again and so bring it up to date.
func _open_old_quarry() -> void:
	var path := "user://old_quarry.tscn"
	var file := FileAccess.open(path, FileAccess.WRITE)
	file.store_string(FileAccess.get_file_as_string(FOLDER + "old_quarry.tscn.txt"))
	file.close()
	expect_warning("has been removed or moved")
	await open(path)


func _holds_through_respawn(paths: Array, look: Callable, expected: Variant = true) -> void:
	check_eq(look.call(), expected, "as the engine built it")
	await destroy(paths)
	rest_cleanly()
	check_eq(look.call(), expected, "after a respawn")
