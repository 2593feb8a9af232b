extends "tour.gd"
## [code]--tour[/code]: wrecks the hall, rests, visits the cellar and the painting, dies and saves.


func _play() -> void:
	await _start_a_new_game()
	await _break_and_rest()
	await _fight_and_rest()
	await _open_the_vault()
	await _stream_the_cellar()
	await _leave_in_the_middle_of_things()
	await _die()
	await _visit_the_painting()
	await _save()


func _start_a_new_game() -> void:
	print("Start a new game")
	for path: String in WorldStateSubsystem.list_saves(DemoGame.find().menu.folder):
		WorldStateSubsystem.delete_save(path)
	await click(find("%NewGame"))
	check(report_title() == "New game", "the panel calls it a new game")
	check(DemoGame.find().is_in_level() and find("Player"), "the hall is entered")
	await wait_until(has_save.bind(DemoGame.AUTOSAVE))


func _break_and_rest() -> void:
	print("Break things, then rest")
	var crate_id := WorldStateSubsystem.get_stable_id(find(CRATES[2]))
	var block: RigidBody3D = find("Stack/Block6")
	var top := block.position
	var flames: GPUParticles3D = find("Torch1/Flames")
	var crackle: AudioStreamPlayer3D = find("Torch1/Crackle")
	var light: Light3D = find("Torch1/Light")
	for crate: String in CRATES:
		await destroy(crate)
	await approach("Stack")
	await press(&"attack")
	await use("Torch1")
	await wait(0.5)
	check(block.position.distance_to(top) > 0.5, "the stack has fallen")
	check(not (flames.emitting or crackle.playing or light.visible), "the torch is out")
	await rest()
	await wait(0.5)
	check(count(CRATES) == 3, "the three crates are back")
	var found := WorldStateSubsystem.find_loaded_actor(crate_id)
	check(found and found == find(CRATES[2]), "with the same ids")
	check(found.get(&"coins") == 5, "and the values that the level gave them")
	check(block.position.distance_to(top) < 0.05, "the stack stands again")
	check(flames.emitting and crackle.playing and light.visible, "the torch burns and crackles")


func _fight_and_rest() -> void:
	print("Fight, then rest")
	await destroy("Enemies/Guard1")
	await approach("Enemies/Guard2")
	await press(&"attack")
	check(find("Enemies/Guard2").get(&"health") == 2, "the other guard is wounded")
	await approach("Enemies/Summoner")
	check(members(&"wisp").size() == 2, "the summoner has called two wisps")
	await rest()
	check(find("Enemies/Guard1").get(&"health") == 3, "the dead guard lives")
	check(find("Enemies/Guard2").get(&"health") == 3, "the wounded one is healed")
	check(members(&"wisp").is_empty() and report.removed == 2, "the wisps are removed")


func _open_the_vault() -> void:
	print("Take the amulet, destroy the lever and the door, then rest")
	await use("Vault/Lever")
	await go(Vector3(6.9, 0.0, -1.8))
	await walk(&"move_up", 0.6)
	check(DemoProgress.find().has_amulet and not find("Vault/Amulet"), "the amulet is taken")
	await destroy("Vault/Lever")
	await destroy("Vault/Door")
	await rest()
	var lever: DemoLever = find("Vault/Lever")
	var door: DemoDoor = find("Vault/Door")
	check(lever.find_door() == door and door.find_lever() == lever, "they find each other again")
	check(not door.is_open and is_zero_approx(door.rotation.y), "the door is shut")
	await use("Vault/Lever")
	check(door.is_open, "the new lever opens the new door")
	check(DemoProgress.find().has_amulet and not find("Vault/Amulet"), "the amulet stays taken")


func _stream_the_cellar() -> void:
	print("Stream the cellar in and out")
	check(not find(CELLAR), "the cellar is not loaded")
	await go(ON_THE_STAIRS)
	var rat_id := WorldStateSubsystem.get_stable_id(find(CELLAR + "Rat1"))
	await destroy(CELLAR + "Rat1")
	await use(CELLAR + "Chest")
	await go(Vector3(-10.0, -0.2, 4.0))
	await press(&"use")
	await walk(&"move_right", 0.6)
	var presence := WorldStateSubsystem.get_actor_presence(rat_id)
	check(not find(CELLAR), "the shortcut leads back, and the cellar is freed")
	check(presence == WsrfSubsystem.PRESENCE_STREAMED_OUT, "its actors are streamed out")
	await go(ON_THE_STAIRS)
	check(find(CELLAR + "Rat2") and not find(CELLAR + "Rat1"), "coming back revives nothing")
	await rest()
	check(report.pending_restore == 4, "a rest leaves its two rats and two crates pending")
	check(find("Shortcut").get(&"collision_layer") == 0, "the shortcut stays open")
	await go(ON_THE_STAIRS)
	check(find(CELLAR + "Rat1") != null, "the rat is back when the cellar is")
	check(is_consumed(CELLAR + "Chest"), "the chest stays empty")


func _die() -> void:
	print("Die, recover the coins, and die again")
	await destroy("Enemies/Guard1")
	var coins := DemoProgress.find().coins
	var player: DemoPlayer = find("Player")
	await approach("Enemies/Guard2")
	player.health = 1
	await wait(1.5)
	check(player.position.distance_to(BY_THE_BONFIRE) < 0.1, "the player wakes by the bonfire")
	check(
		player.health == DemoPlayer.MAX_HEALTH and DemoProgress.find().coins == 0,
		"healed and penniless"
	)
	check(find("Enemies/Guard1") != null, "the guard is back")
	await use("Bloodstain")
	check(
		DemoProgress.find().coins == coins and not find("Bloodstain"),
		"the bloodstain held the coins"
	)
	await go(PLACE_OF_DEATH)
	await press(&"give_up")
	await rest()
	check(find("Bloodstain").get(&"coins") == coins, "a new bloodstain outlasts a rest")


func _visit_the_painting() -> void:
	print("Visit the 2D room")
	await destroy(CRATES[0])
	await use("Painting")
	var boulder: RigidBody2D = find("Boulder1")
	var start := boulder.position
	await go(start + Vector2(-70.0, 0.0))
	await walk(&"move_right", 0.5)
	await _go_2d("Coins/Coin1")
	check(boulder.position.distance_to(start) > 20.0, "the boulder has rolled")
	check(not find("Coins/Coin1"), "the coin is collected")
	await _go_2d("Campfire/Usable")
	await press(&"rest")
	check(boulder.position.distance_to(start) < 1.0, "the boulder is back")
	check(find("Coins/Coin1") != null, "the coin is back")
	await _go_2d("Coins/Coin2")
	await _go_2d("Exit")
	await press(&"use")
	check(find("Crates") and not find(CRATES[0]), "that rest did not reach the hall's region")
	check(members(&"bloodstain").size() == 1, "the bloodstain came back with the hall")


func _leave_in_the_middle_of_things() -> void:
	print("Leave and rest with a wave under way, a status effect on, and the lift moving")
	await kill_nest_rats(3)
	check(has_wave(2, 1), "the nest has one rat of its second wave left")
	await step_in_the_slime()
	await use("Lift")
	check(find("Lift").get(&"is_moving"), "the lift is on its way")
	await use("Painting")
	await _go_2d("Exit")
	await press(&"use")
	check(is_lift_up(), "on return the lift has arrived")
	check(has_wave(2, 1), "the nest has the rat that it was left with")
	check(is_slowed(), "the player is still slowed")
	await kill_nest_rats(1)
	check(has_wave(3, 2), "the nest hears of that rat's death")
	await wait(5.0)
	check(not is_slowed(), "the slime wears off")
	await step_in_the_slime()
	await go(PLACE_OF_DEATH)
	await press(&"give_up")
	check(not is_slowed(), "a death ends it too")
	check(has_wave(1, 2) and is_lift_up(), "the nest starts over, and the lift stays up")
	await use("Bloodstain")
	await use("Lift")


func _save() -> void:
	print("Save while the lift is moving")
	await approach("Enemies/Guard2")
	await press(&"attack")
	await kill_nest_rats(1)
	await step_in_the_slime()
	await use("Lift")
	await go(BY_THE_BONFIRE + Vector3.BACK)
	await press(&"save_game")
	await tap(KEY_ESCAPE)
	check(DemoGame.find().menu.is_open(), "Escape opens the demo's own save menu")
	await click(menu_button("slot_2", "Save"))
	await wait_until(has_save.bind("slot_2"))
	await wait_until(has_save.bind(DemoGame.QUICK_SAVE))
	await press(&"ui_cancel")
	check(
		not DemoGame.find().menu.is_open() and not get_tree().paused,
		"the game goes on after the menu"
	)
	var notes := {"coins": DemoProgress.find().coins, "dropped": find("Bloodstain").get(&"coins")}
	FileAccess.open(NOTES_PATH, FileAccess.WRITE).store_string(JSON.stringify(notes))


func _go_2d(path: String) -> void:
	var target: Node2D = find(path)
	await go(target.global_position)
