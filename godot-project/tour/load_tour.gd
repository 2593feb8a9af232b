extends "tour.gd"
## [code]--tour-load[/code]: loads what [code]--tour[/code] saved, starts over, and rewinds.


func _play() -> void:
	if not has_save("slot_2"):
		check(false, "there is a save to load: run --tour first")
		return
	await _load()
	await _start_over()
	await _undo()
	await _go_back_to_a_checkpoint()
	await _delete_the_slot()


func _load() -> void:
	print("Load the save of another process")
	var notes: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(NOTES_PATH))
	var save := WorldStateSubsystem.read_save_info(DemoGame.find().menu.path_of("slot_2"))
	check(save.info.title == "Hall, %d coins" % notes["coins"], "the slot names the game")
	await click(find("%Load"))
	check(not menu_button("slot_2", "Save").visible, "the title screen cannot save")
	await click(menu_button("slot_2", "Load"))
	check(report_title() == "Load", "the panel calls it a load")
	var player: DemoPlayer = find("Player")
	var door: DemoDoor = find("Vault/Door")
	var stain: DemoBloodstain = members(&"bloodstain").front()
	check(
		player.position.distance_to(BY_THE_BONFIRE + Vector3.BACK) < 0.1, "the player is in place"
	)
	check(DemoProgress.find().coins == notes["coins"], "with the same coins")
	check(DemoProgress.find().has_amulet and not find("Vault/Amulet"), "the amulet is taken")
	check(_is_shortcut_open(), "the shortcut is open")
	check(not find(CRATES[0]), "the broken crate is gone")
	check(find("Enemies/Guard2").get(&"health") == 2, "the guard is still wounded")
	var lift: DemoLift = find("Lift")
	check(lift.is_moving, "the lift is still on its way")
	check(has_wave(1, 1), "the nest has its one rat")
	check(is_slowed(), "the player is slowed")
	check(door.find_lever().find_door() == door, "the lever and the door are linked")
	check(stain.coins == notes["dropped"], "the bloodstain holds its coins")
	check(stain.position.distance_to(PLACE_OF_DEATH) < 0.1, "where the player fell")
	await wait(DemoLift.RIDE_SECONDS)
	check(is_lift_up(), "the lift ends the ride that was saved")
	await go(ON_THE_STAIRS)
	check(is_consumed(CELLAR + "Chest"), "the cellar, loaded only now, has an empty chest")
	await _load_in_the_cellar()
	await rest()
	check(count(CRATES) == 3, "a rest brings back the crate that the save lacked")
	await use("Painting")
	check(find("Coins/Coin1") and not find("Coins/Coin2"), "the painting lacks one coin")


func _load_in_the_cellar() -> void:
	var path := DemoGame.find().menu.path_of(DemoGame.AUTOSAVE)
	WorldStateSubsystem.save_to_file(path)
	# This ends within the frame in which the hall enters, which has yet to be drawn.
	await WorldStateSubsystem.continue_game(path).wait()
	var camera: Camera3D = find("Camera")
	check(find(CELLAR) and camera.position.x < -13.0, "a load's first frame shows the cellar")
	check(members(&"level_hud").front().get(&"visible"), "and the HUD")
	await wait(0.1)
	check(is_consumed(CELLAR + "Chest"), "the chest is still empty")


func _start_over() -> void:
	print("Start a new game, from inside the painting")
	await press(&"new_game")
	var player: DemoPlayer = find("Player")
	check(player.position.distance_to(BY_THE_BONFIRE) < 0.1, "the player is by the bonfire")
	check(DemoProgress.find().coins == 0 and not DemoProgress.find().has_amulet, "and owns nothing")
	check(find("Vault/Amulet") != null, "the amulet is in the vault")
	check(not _is_shortcut_open(), "the shortcut is shut")
	check(members(&"bloodstain").is_empty(), "there is no bloodstain")
	await go(ON_THE_STAIRS)
	check(not is_consumed(CELLAR + "Chest"), "the chest is full")
	await use("Painting")
	check(find("Coins/Coin2") != null, "the painting has its coin")

	print("Load, then start over without leaving the hall")
	await press(&"load_game")
	check(_is_shortcut_open() and members(&"bloodstain").size() == 1, "the save is back")
	await press(&"new_game")
	check(not _is_shortcut_open() and members(&"bloodstain").is_empty(), "and gone again")
	check(find("Vault/Amulet") and count(CRATES) == 3, "the amulet and the crate are made anew")


func _undo() -> void:
	print("Break a crate and pull the lever, then undo both")
	await destroy(CRATES[2])
	await use("Vault/Lever")
	check(find("Vault/Door").get(&"is_open") and DemoProgress.find().coins > 0, "both have worked")
	await press(&"undo")
	check(not find("Vault/Door").get(&"is_open"), "one undo shuts the door")
	check(report_title() == "Undo", "the panel calls it an undo")
	check(not find(CRATES[2]), "and leaves the crate broken")
	await press(&"undo")
	check(count(CRATES) == 3 and DemoProgress.find().coins == 0, "the next trades coins for crate")
	await press(&"undo")
	check(_news() == "There is nothing to undo.", "a third finds nothing")


func _go_back_to_a_checkpoint() -> void:
	print("Take a checkpoint, and go back to it from the hall and from the painting")
	await press(&"restore_checkpoint")
	check(_news() == "There is no checkpoint yet.", "there is none at first")
	await destroy(CRATES[2])
	await go(PLACE_OF_DEATH)
	var coins := DemoProgress.find().coins
	await press(&"take_checkpoint")
	for leaves_the_hall: bool in [false, true]:
		await destroy("Enemies/Guard1")
		if leaves_the_hall:
			await use("Painting")
		await press(&"restore_checkpoint")
		var player: DemoPlayer = find("Player")
		check(_news() == "Back at the checkpoint.", "the game says so")
		check(report_title() == "Checkpoint", "and so does the panel")
		check(player.position.distance_to(PLACE_OF_DEATH) < 0.1, "the player is where it was taken")
		check(find("Enemies/Guard1") and not find(CRATES[2]), "only what died since is back")
		check(DemoProgress.find().coins == coins, "the coins are as they were")
	await press(&"new_game")
	await press(&"restore_checkpoint")
	check(count(CRATES) == 3, "a new game forgets the checkpoint")


func _delete_the_slot() -> void:
	print("Leave to the title screen, and delete the slot")
	WorldStateSubsystem.delete_save(DemoGame.find().menu.path_of(DemoGame.AUTOSAVE))
	await press(&"go_to_title")
	await wait_until(func() -> bool: return get_tree().current_scene is Control)
	await wait(0.1)
	check(has_save(DemoGame.AUTOSAVE), "leaving has saved the game")
	await click(find("%Load"))
	await click(menu_button("slot_2", "Delete"))
	check(has_save("slot_2"), "one click deletes nothing")
	await click(in_menu("Yes"))
	check(not has_save("slot_2"), "the answer empties the slot")
	await press(&"ui_cancel")
	await click(find("%Continue"))
	check(
		DemoGame.find().is_in_level() and DemoGame.find().menu.can_save,
		"the newest save is continued"
	)


func _news() -> String:
	var news: Label = DemoGame.find().get_node(^"Hud/%News")
	return news.text


func _is_shortcut_open() -> bool:
	var gate: DemoShortcutGate = find("Shortcut")
	var bars: Node3D = find("Shortcut/Bars")
	check(gate.is_open == (bars.position.y < -1.0), "the gate's bars agree with its state")
	return gate.is_open
