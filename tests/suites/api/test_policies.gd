extends "res://suites/reset/fixtures/world_test.gd"
## Where a policy comes from, changing it in play, and `recreate`.

const NEVER := {"recreate": WsrfResetPolicy.RECREATE_NEVER}


func test_actor_without_a_policy_answers_the_six_shipped_reasons() -> void:
	place("Rat")
	await start()
	for reason in ["Rest", "PlayerDeath", "Checkpoint", "Region", "EncounterRestart", "Manual"]:
		check_counts(world.reset_world(reason), {"restored": 1}, reason)
	check_counts(world.reset_world("FullMoon"))


func test_empty_triggers_answer_no_reset_and_earn_a_warning() -> void:
	expect_warning("trigger")
	place("Rat", {"reset_triggers": []})
	await start()
	check_counts(rest())


func test_assigning_a_policy_updates_the_record_at_once() -> void:
	var rat := place("Rat")
	await start()
	state_of(rat).reset_policy = load("res://addons/wsrf/presets/shortcut.tres")
	check_eq(info(rat).persistence_mode, WsrfResetPolicy.MODE_PERSISTENT)
	check_counts(rest())
	state_of(rat).reset_policy = null
	check_counts(rest(), {"restored": 1}, "null is the default policy")


func test_assigned_policy_survives_a_reset_and_a_respawn() -> void:
	var rat := place("Rat")
	await start()
	var policy := WsrfResetPolicy.new()
	policy.reset_triggers = ["FullMoon"]
	state_of(rat).reset_policy = policy
	check_counts(world.reset_world("FullMoon"), {"restored": 1})
	await kill(rat)
	check_counts(world.reset_world("FullMoon"), {"respawned": 1})
	await frames()
	check_counts(rest())
	check_counts(world.reset_world("FullMoon"), {"restored": 1})


func test_changes_in_play_never_write_to_a_shared_policy() -> void:
	var shared := WsrfResetPolicy.new()
	var rat := place("Rat", {"reset_policy": shared})
	place("Bat", {"reset_policy": shared})
	await start()
	state_of(rat).set_region_membership(["Roof"])
	state_of(rat).reset_policy = load("res://addons/wsrf/presets/boss.tres")
	check_eq(shared.persistence_mode, WsrfResetPolicy.MODE_RESETTABLE)
	rest()
	check_eq(journal.who("restore"), ["Bat"])


func test_reset_under_way_keeps_the_policies_and_regions_it_selected_with() -> void:
	var rat := place("Rat", {"regions": ["Keep"]})
	var bat := place("Bat", {"regions": ["Roof"]})
	await start()
	var swap := func():
		var policy := WsrfResetPolicy.new()
		policy.restore_strategy = WsrfResetPolicy.STRATEGY_INTERFACE_ONLY
		state_of(rat).reset_policy = policy
		state_of(rat).set_region_membership(["Roof"])
		state_of(bat).set_region_membership(["Keep"])
	journal.on(opening(WsrfSubsystem.PHASE_REMOVING_RUNTIME_ACTORS), swap)
	disturb(rat)
	disturb(bat)
	check_counts(rest_in("Keep"), {"restored": 1})
	check_restored(rat)
	check_disturbed(bat)
	check_eq(world.get_actor_ids("Keep"), [id_of(bat)], "the next reset sees the change")


func test_changed_actor_is_recreated_only_if_the_policy_says_so() -> void:
	var actors := [place("Default"), place("Changed", IF_CHANGED), place("Never", NEVER)]
	place("Untouched", IF_CHANGED)
	await start()
	actors.map(disturb)
	check_counts(rest(), {"restored": 3, "respawned": 1})
	check_eq(journal.who("respawned"), ["Changed"])
	check_restored(level.get_node("Changed"))


func test_actor_that_lost_a_component_is_recreated_unless_the_policy_says_never() -> void:
	var tails := []
	for actor in [place("Default"), place("Changed", IF_CHANGED), place("Never", NEVER)]:
		tails.append(add_part("Tail", actor))
	await start()
	for tail: Node in tails:
		tail.free()
	var report := rest()
	check_counts(report, {"restored": 1, "respawned": 2})
	check(level.has_node("Default/Tail") and level.has_node("Changed/Tail"))
	check(not level.has_node("Never/Tail"))
	check_has(report.warnings, "Tail")


func test_losing_a_component_that_code_made_does_not_recreate() -> void:
	var rat := place("Rat")
	var spark := Node3D.new()
	journal.on("Rat:ready", func(): rat.add_child(spark))
	await start()
	spark.free()
	check_counts(rest(), {"restored": 1})


func test_destroyed_actor_respawns_even_if_recreate_is_never() -> void:
	var rat := place("Rat", NEVER)
	await start()
	await kill(rat)
	check_counts(rest(), {"respawned": 1})


func test_recreate_does_not_apply_under_interface_only() -> void:
	var strategy := {"restore_strategy": WsrfResetPolicy.STRATEGY_INTERFACE_ONLY}
	var rat := place("Rat", IF_CHANGED.merged(strategy))
	var tail := add_part("Tail", rat)
	await start()
	disturb(rat)
	tail.free()
	check_counts(rest(), {"restored": 1})
	check_eq(level.get_node("Rat"), rat)


func test_recreate_does_not_apply_to_a_containers_root() -> void:
	build("Keep", IF_CHANGED, level)
	await start()
	level.position = AWAY
	check_counts(rest(), {"restored": 1})
	check(level.is_inside_tree() and not level.is_queued_for_deletion())
	check_eq(level.position, Vector3.ZERO)
