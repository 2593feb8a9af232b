extends Tour
## [code]--tour-load[/code]: loads what [code]--tour[/code] saved, then starts a new game.


func _play() -> void:
	if not Game.slots.newest(2):
		check(false, "there is a save to load: run --tour first")
		return
	await _load()
	await _start_over()
	await _delete_the_slot()


func _load() -> void:
	print("Load the save of another process")
	var notes: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(NOTES_PATH))
	var save := WorldStateSubsystem.read_save_info(Game.slots.newest(2))
	check(save.info.coins == notes["coins"] and save.play_time > 10.0, "the slot shows the game")
	check(card(1).play_button.text == "New game", "and another slot is empty")
	await click(card(2).play_button)
	var player: Player = find("Player")
	var door: Door = find("Vault/Door")
	var stain: Bloodstain = members(&"bloodstain").front()
	check(
		player.position.distance_to(BY_THE_BONFIRE + Vector3.BACK) < 0.1, "the player is in place"
	)
	check(Progress.coins == notes["coins"], "with the same coins")
	check(Progress.has_amulet and not find("Vault/Amulet"), "the amulet is taken")
	check(_is_shortcut_open(), "the shortcut is open")
	check(not find(CRATES[0]), "the broken crate is gone")
	check(find("Enemies/Guard2").get(&"health") == 2, "the guard is still wounded")
	var lift: Lift = find("Lift")
	check(lift.is_moving, "the lift is still on its way")
	check(has_wave(1, 1), "the nest has its one rat")
	check(is_slowed(), "the player is slowed")
	check(door.find_lever().find_door() == door, "the lever and the door are linked")
	check(stain.coins == notes["dropped"], "the bloodstain holds its coins")
	check(stain.position.distance_to(PLACE_OF_DEATH) < 0.1, "where the player fell")
	await wait(Lift.RIDE_SECONDS)
	check(is_lift_up(), "the lift ends the ride that was saved")
	await go(ON_THE_STAIRS)
	check(is_consumed(CELLAR + "Chest"), "the cellar, loaded only now, has an empty chest")
	await rest()
	check(count(CRATES) == 3, "a rest brings back the crate that the save lacked")
	await use("Painting")
	check(find("Coins/Coin1") and not find("Coins/Coin2"), "the painting lacks one coin")


func _start_over() -> void:
	print("Start a new game, from inside the painting")
	await press(&"new_game")
	var player: Player = find("Player")
	check(player.position.distance_to(BY_THE_BONFIRE) < 0.1, "the player is by the bonfire")
	check(Progress.coins == 0 and not Progress.has_amulet, "and owns nothing")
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


func _delete_the_slot() -> void:
	print("Leave to the title screen, and delete the slot")
	await press(&"quit")
	await wait_until(func() -> bool: return get_tree().current_scene is Control)
	check(Game.slots.newest(2) == Game.slots.autosave_path(), "leaving has saved the game")
	await click(card(2).delete_button)
	check(card(2).play_button.text == "Continue", "one click deletes nothing")
	await click(card(2).delete_button)
	check(card(2).play_button.text == "New game", "the second one empties the slot")


func _is_shortcut_open() -> bool:
	var gate: ShortcutGate = find("Shortcut")
	var bars: Node3D = find("Shortcut/Bars")
	check(gate.is_open == (bars.position.y < -1.0), "the gate's bars agree with its state")
	return gate.is_open
