extends "fixtures/example_test.gd"
## The examples of the guides, from resets to custom state.

const Flood := preload("res://examples/flood.gd")
const Ward := preload("res://examples/ward.gd")
const GravitySwitch := preload("res://examples/gravity_switch.gd")
const Diver := preload("res://examples/diver.gd")
const Cooldown := preload("res://examples/cooldown.gd")
const SlidingDoor := preload("res://examples/sliding_door.gd")
const RoomLoader := preload("res://examples/room_loader.gd")
const Profile := preload("res://examples/profile.gd")


func test_a_request_takes_a_reason_of_the_games_own() -> void:
	var room := await open_room()
	var flood := await enter(Flood.new())
	var policy := WsrfResetPolicy.new()
	policy.reset_triggers = ["flood"]
	for name: String in ["Guard", "Rat"]:
		state_of(room.get_node(name)).reset_policy = policy
		room.get_node(name).take_hit(1)
	state_of(room.get_node("Rat")).set_region_membership(["Dungeon.Cellar"])
	var initiators := []
	WorldStateSubsystem.world_reset_started.connect(func(it): initiators.append(it.initiator))

	check_has(flood.explain(room.get_node("Guard")), "would be restored")
	check_has(flood.explain(room.get_node("Rat")), "none of its regions matches")
	await flood.flood()
	check_eq([room.get_node("Guard").health, room.get_node("Rat").health], [3, 2])
	check_eq(initiators, [flood])


func test_a_bar_fills_while_a_reset_with_a_budget_runs() -> void:
	var room := await open_room()
	var policy := WsrfResetPolicy.new()
	policy.reset_triggers = ["Flood"]
	state_of(room.get_node("Guard")).reset_policy = policy
	room.get_node("Guard").take_hit(1)
	var bar: ProgressBar = await enter(ProgressBar.new())
	await (await enter(Flood.new())).flood_behind_a_bar(bar)
	check_eq([room.get_node("Guard").health, bar.ratio], [3, 1.0])


func test_the_fog_is_down_in_a_room_that_returns_without_its_boss() -> void:
	var scene: PackedScene = load("res://examples/boss_room.tscn")
	var room := await enter(scene.instantiate())
	check(room.get_node("Fog").visible)
	await kill(room.get_node("Boss"))
	await kill(room)
	room = await enter(scene.instantiate())
	check(not room.get_node("Fog").visible)


func test_a_reason_that_no_actor_has_is_a_warning() -> void:
	await open_room()
	expect_warning('no actor has the trigger "Flood"')
	await (await enter(Flood.new())).flood()


func test_a_policy_that_is_assigned_in_play_holds_for_one_actor() -> void:
	var room := await open_room()
	(await enter(Ward.new())).protect(state_of(room.get_node("Guard")))
	await kill(room.get_node("Guard"))
	await kill(room.get_node("Rat"))
	rest()
	check_eq([room.has_node("Guard"), room.has_node("Rat")], [false, true])
	WorldStateSubsystem.reset_world(WsrfTags.PLAYER_DEATH)
	check(room.has_node("Guard"))


func test_gravity_comes_back_in_a_reset_and_in_a_load() -> void:
	var switch := await _place(GravitySwitch.new())
	var down: float = switch._gravity()
	switch.flip()
	var snapshot := WorldStateSubsystem.export_persistent_snapshot(true)
	rest()
	check_eq(switch._gravity(), down)
	WorldStateSubsystem.import_persistent_snapshot(snapshot)
	check_eq(switch._gravity(), -down)
	check_has(switch._wsrf_restore_state({}), "no gravity")
	rest()


func test_an_effect_on_a_bus_comes_back_in_a_reset_and_in_a_load() -> void:
	AudioServer.add_bus_effect(0, AudioEffectLowPassFilter.new())
	AudioServer.set_bus_effect_enabled(0, 0, false)
	var diver := await _place(Diver.new())
	diver.dive()
	var snapshot := WorldStateSubsystem.export_persistent_snapshot(true)
	rest()
	check(not AudioServer.is_bus_effect_enabled(0, 0))
	WorldStateSubsystem.import_persistent_snapshot(snapshot)
	check(AudioServer.is_bus_effect_enabled(0, 0))
	await leave(diver.get_parent())
	AudioServer.remove_bus_effect(0, 0)


func test_a_cooldown_has_as_long_to_go_after_a_load_as_when_it_was_saved() -> void:
	var spell := await _place(Cooldown.new())
	check_eq([spell.cast(), spell.cast()], [true, false])
	# It has almost run out when the save is made, and the clock passes that time before the load.
	spell.ready_at = Time.get_ticks_msec() + 500
	var saved_at: int = spell.ready_at
	var snapshot := WorldStateSubsystem.export_persistent_snapshot(true)
	OS.delay_msec(600)
	WorldStateSubsystem.import_persistent_snapshot(snapshot)
	check(spell.ready_at >= saved_at + 600)
	rest()
	check(spell.cast())


func test_a_door_is_shut_by_a_reset_in_the_middle_of_its_tween() -> void:
	var door := await _visit(SlidingDoor.new(), "")
	check(rest().was_successful(), "before there is a tween")
	door.open()
	await seconds(0.2)
	check(door.position.y > 0.0)
	rest()
	await seconds(0.5)
	check_eq(door.position.y, 0.0)


func test_a_shortcut_left_in_mid_tween_is_open_and_a_new_game_shuts_it() -> void:
	var door := await _visit(SlidingDoor.new(), "shortcut")
	door.open()
	await seconds(0.2)
	await leave(door.get_parent())
	door = await _visit(SlidingDoor.new(), "shortcut")
	check_eq(door.position.y, SlidingDoor.OPEN_HEIGHT)
	WorldStateSubsystem.clear_session()
	door.open()
	await seconds(0.2)
	WorldStateSubsystem.clear_session()
	await seconds(0.5)
	check_eq([door.is_open, door.position.y], [false, 0.0])


func test_copies_of_a_room_are_remembered_and_reset_apart() -> void:
	var loader := await enter(RoomLoader.new())
	loader.room_scene = load("res://examples/room.tscn")
	var east: Node = loader.open_room("east")
	var west: Node = loader.open_room("west")
	await frames()
	await kill(east.get_node("Guard"))
	await kill(west.get_node("Guard"))
	loader.reset_room(east)
	check_eq([east.has_node("Guard"), west.has_node("Guard")], [true, false])
	await leave(west)
	west = loader.open_room("west")
	await frames(2)
	check(not west.has_node("Guard"))


func test_a_snapshot_travels_in_the_games_own_file() -> void:
	var room := await open_room()
	var profile := await enter(Profile.new())
	profile.player_name = "Knight"
	await kill(room.get_node("Gem"))
	check(profile.save_profile())
	profile.player_name = ""
	WorldStateSubsystem.clear_session()
	check(profile.load_profile(FileAccess.open(Profile.PROFILE, FileAccess.READ)).was_successful())
	check_eq([profile.player_name, room.has_node("Gem")], ["Knight", false])


func _place(actor: Node) -> Node:
	var level := make_level()
	make_actor(level, "Actor", actor)
	await enter(level)
	return actor


## Each call with one preset is a visit to the same level.
func _visit(actor: Node, preset: String) -> Node:
	var level := make_level(preset)
	make_actor(level, "Actor", actor, preset)
	await enter(level)
	return actor if is_instance_valid(actor) else null
