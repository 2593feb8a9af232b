extends "fixtures/hall_test.gd"
## `WsrfLevel.clear_spawned_on` frees what play added to the level and is not an actor.


func test_listed_reason_frees_what_play_added_and_nothing_else() -> void:
	on_ready = func():
		add(hall, "Generated")
		(func(): add(hall, "Deferred")).call_deferred()
	await _open_clearing([WsrfTags.REST])
	var before := hall.get_children()
	var arrow := add(hall, "Arrow")
	add(hall.get_node("Rider"), "Loot", Sprite2D.new())
	WorldStateSubsystem.reset_world(WsrfTags.PLAYER_DEATH)
	check(hall.has_node("Arrow"), "another reason leaves it")
	check_eq(rest().warnings, PackedStringArray())
	check_eq([hall.get_children(), hall.has_node("Rider/Loot")], [before, false])
	await frames()
	check(not is_instance_valid(arrow))


func test_nothing_is_freed_by_default() -> void:
	await open()
	add(hall, "Arrow")
	rest()
	check(hall.has_node("Arrow"))


func test_reasons_are_read_as_people_type_them() -> void:
	for typed: String in ["rest", " REST ", "wsrf.reset. Rest"]:
		await _open_clearing(["", typed])
		add(hall, "Arrow")
		check_eq([rest().warnings, hall.has_node("Arrow")], [PackedStringArray(), false], typed)
		await leave()


func test_entry_that_is_not_a_tag_is_a_warning_and_the_others_work() -> void:
	await _open_clearing(["A..B", "Rest"])
	add(hall, "Arrow")
	check_has(rest().warnings, 'clear_spawned_on in "Hall"')
	check(not hall.has_node("Arrow"))


func test_reason_that_only_a_level_lists_is_not_taken_for_a_misspelling() -> void:
	await _open_clearing(["Sweep"])
	add(hall, "Arrow")
	check_eq(WorldStateSubsystem.reset_world("Sweep").warnings, PackedStringArray())
	check(not hall.has_node("Arrow"))


func test_actors_kept_nodes_levels_and_their_holders_stay() -> void:
	await _open_clearing(["Rest"])
	add(hall, "Player").add_to_group(&"wsrf_keep")
	add(hall.get_node("Player"), "Hat")
	var drops := add(hall, "Drops")
	var stain: Node = load(FOLDER + "knight.tscn").instantiate()
	state_of(stain).reset_policy = load("res://addons/wsrf/presets/shortcut.tres")
	add(drops, "Stain", stain)
	add(drops, "Coin")
	var room := add(hall, "Room", make_level())
	await frames()
	add(stain, "Glow")
	add(room, "Arrow")
	rest()
	for path: String in ["Player/Hat", "Drops/Stain/Glow", "Room/Arrow"]:
		check(hall.has_node(path), path)
	check(not drops.has_node("Coin"))


func test_node_that_was_made_before_the_level_stays() -> void:
	var player := Node3D.new()
	await _open_clearing(["Rest"])
	add(hall, "Player", player)
	rest()
	check(hall.has_node("Player"))


func test_part_of_an_actor_goes_back_if_it_lives_and_is_a_corpse_if_not() -> void:
	await _open_clearing(["Rest"])
	var hand := knight.get_node("Hand")
	hand.reparent(hall)
	rest()
	check_eq(hand.get_parent(), knight)
	hand.reparent(hall)
	knight.free()
	rest()
	check_eq([hall.has_node("Hand"), knight.has_node("Hand")], [false, true])


func test_it_follows_the_region() -> void:
	on_ready = func():
		hall.set_meta(&"wsrf_regions", "Castle")
		hall.get_node("Rider").set_meta(&"wsrf_regions", "Stable.Loft")
	await _open_clearing(["Rest"])
	add(hall, "Arrow")
	add(hall.get_node("Rider"), "Hay")
	WorldStateSubsystem.reset_world_region("Stable", "Rest", null, false)
	check(hall.has_node("Rider/Hay"), "without child regions")
	WorldStateSubsystem.reset_world_region("stable", "Rest")
	check_eq([hall.has_node("Arrow"), hall.has_node("Rider/Hay")], [true, false])
	WorldStateSubsystem.reset_world_region("Castle", "Rest")
	check(not hall.has_node("Arrow"))


func test_it_follows_the_container() -> void:
	await _open_clearing(["Rest"])
	var other := make_level()
	other.get_node("WsrfLevel").clear_spawned_on = ["Rest"]
	await enter(other)
	add(hall, "Arrow")
	add(other, "Arrow")
	WorldStateSubsystem.reset_world_region_in_context("Default", "Rest", other)
	check_eq([hall.has_node("Arrow"), other.has_node("Arrow")], [true, false])


func test_level_that_is_kept_off_the_tree_is_cleared_by_its_outer_region() -> void:
	var castle := await enter(Node.new())
	castle.set_meta(&"wsrf_regions", "Castle")
	var room := make_level()
	room.get_node("WsrfLevel").clear_spawned_on = ["Rest"]
	castle.add_child(room)
	await frames()
	add(room, "Arrow")
	castle.remove_child(room)
	await frames()
	castle.add_child(room)
	await frames()
	castle.remove_child(room)
	WorldStateSubsystem.reset_world_region("Castle", "Rest")
	castle.add_child(room)
	check(not room.has_node("Arrow"), "an earlier return did not make it part of the level")


func test_level_that_was_freed_does_not_disturb_a_reset() -> void:
	await _open_clearing(["Rest"])
	add(hall, "Arrow")
	await leave()
	check(rest().was_successful())
	await open()
	check(not hall.has_node("Arrow"))


func _open_clearing(reasons: PackedStringArray) -> void:
	await open()
	hall.get_node("WsrfLevel").clear_spawned_on = reasons
