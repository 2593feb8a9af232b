extends "res://saves/v1/story.gd"
## Every build reads the save in `saves/v1`, and derives the ids listed there.
## When one of these fails, players' saves have broken: fix the code, never those files.

var _vault: Node


func test_known_ids_are_derived() -> void:
	_vault = await open("vault")
	await open("annex")
	spawn(_vault, "treasure", "Reward", "reward")
	await frames()
	var known := _known_ids()
	check_eq(known.size(), WorldStateSubsystem.get_actor_ids().size() + 3, "actors and levels")
	for path: String in known:
		var node := tree.root.get_node(path)
		var is_actor := node.has_node("WsrfStateNode")
		var derived := id_of(node) if is_actor else WorldStateSubsystem.get_container_id(node)
		check_eq(derived, known[path], path)


func test_save_loads_before_its_level() -> void:
	_load_save()
	_vault = await open("vault")
	_check_everything()


func test_save_loads_into_a_live_level() -> void:
	_vault = await open("vault")
	_load_save()
	await frames()
	_check_everything()


func test_save_that_is_loaded_and_saved_again_loses_nothing() -> void:
	_load_save()
	_vault = await open("vault")
	var again := WorldStateSubsystem.export_persistent_snapshot(true)
	_vault.queue_free()
	await frames()
	WorldStateSubsystem.forget_container(_known_ids()["Vault"])
	check(WorldStateSubsystem.import_persistent_snapshot(again).was_successful())
	_vault = await open("vault")
	_check_everything()


func test_saved_baselines_are_what_a_reset_returns_to() -> void:
	_load_save()
	_vault = await open("vault")
	check(rest().was_successful())
	check_eq(_vault.get_node("Statue").position.y, 5, "a replaced baseline")
	check_eq(_vault.get_node("Ally").position.x, 2, "a runtime actor's baseline")
	check_eq(_vault.get_node("Rat").health, 100, "a first baseline")
	check(_vault.has_node("Bat"), "Bat respawns")


func test_level_that_was_away_gets_its_state_and_its_pending_reset() -> void:
	_load_save()
	var guard := WorldStateSubsystem.get_record_info(_known_ids()["Annex/Guard"])
	check_eq([guard.destroyed, guard.pending_restore, guard.regions], [true, true, ["Annex"]])
	var annex := await open("annex")
	check(annex.has_node("Guard"), "Guard is back")
	check_eq(annex.get_node("Hatch").health, 1)


func test_reward_that_was_taken_cannot_be_spawned_again() -> void:
	_load_save()
	_vault = await open("vault")
	spawn(_vault, "treasure", "Reward", "reward")
	await frames(2)
	check(not _vault.has_node("Reward"))


func _load_save() -> void:
	var report := WorldStateSubsystem.import_persistent_snapshot(FileAccess.get_file_as_bytes(SAVE))
	check(report.was_successful(), "%s %s" % [report, report.errors])
	check_eq(report.warnings, [])


## By path from the tree's root.
func _known_ids() -> Dictionary:
	var known := {}
	for line in FileAccess.get_file_as_string(FOLDER + "stable_ids.txt").split("\n", false):
		known[line.get_slice(" ", 1)] = line.get_slice(" ", 0)
	return known


func _check_everything() -> void:
	for path: String in CHANGES:
		for property: String in CHANGES[path]:
			var what := "%s:%s" % [path, property]
			check_eq(_vault.get_node(path).get(property), CHANGES[path][property], what)
	_check_values(_vault.get_node("Gate"))
	_check_resources(_vault.get_node("Chest").value)
	_check_actors()
	_check_structure()
	_check_playback(_vault.get_node("Machine"))


func _check_values(gate: Node) -> void:
	# As text, which shows each type and element type.
	check_eq(var_to_str(gate.value), var_to_str(every_value()), "a variable")
	check_eq(var_to_str(gate.get_meta("_custom")), var_to_str(every_value()), "custom state")
	check(gate.is_in_group("opened"), "a group")
	check_eq(gate.get_meta("opened_by", ""), "Zoë", "metadata")
	check_eq(_vault.get_node("Rat").value, null, "a node is never saved")


func _check_resources(held: Array) -> void:
	var mesh := _vault.get_node("Machine/Mesh")
	check_eq([held[0], mesh.material_override], [load(FOLDER + "red.tres"), held[0]], "shared")
	check_eq(held[1].resource_path, FOLDER + "vault.tscn::Box", "built in")
	check(held[2] is SaveV1Stats and held[2].strength == 5, "made in play")
	check_eq(_vault.get_node("Gate").stats.strength, 12, "local to its scene")
	check_eq(_vault.get_node("Rat").stats.strength, 1, "another actor's copy")


func _check_actors() -> void:
	for path in ["Relic", "Bat", "Alcove/Gem", "Shelf/Key", "Niche/Urn", "Reward"]:
		check(not _vault.has_node(path), path + " is gone")
	check(state_of(_vault.get_node("Chest")).is_consumed(), "Chest is opened")
	check_eq(_vault.get_node("Statue").position.y, 9, "Statue")
	check_eq(_vault.get_node("Ally").position.x, 6, "Ally")
	var stain := _vault.get_node("Shelf/Stain")
	check_eq([stain.health, stain.get_meta("_custom")], [40, {"souls": 900}], "Stain")


func _check_structure() -> void:
	for path in ["Cart", "Shelf/Cart/Part", "Pet", "Machine/Cog"]:
		check(not _vault.has_node(path), "nothing is at " + path)
	for path in ["Shelf/Cart", "Gate/Part/Rex", "Machine/Walker/Cog"]:
		check(_vault.has_node(path), path + " has its new place")
	check(not _vault.get_node("Gate/Part").has_connections("renamed"), "a cut connection")
	check(_vault.get_node("Shelf/Stain/Part").has_connections("renamed"), "one that was kept")


func _check_playback(machine: Node) -> void:
	var player: AnimationPlayer = machine.get_node("Player")
	check_eq(player.current_animation, "swing")
	check_near(player.current_animation_position, 4.0, 0.5, "the animation's position")
	check_near(machine.get_node("Lamp").omni_range, 4.0, 0.5, "an animated property")
	check_near(machine.get_node("Fuse").time_left, 40.0, 0.5, "the timer's time left")
	check_eq(machine.get_node("Tree").get("parameters/playback").get_current_node(), "open")
