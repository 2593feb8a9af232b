extends "fixtures/barracks_test.gd"
## Respawning beside a dying namesake, under a busy parent, or with no parent left.

const SERGEANT := "Yard/Instanced"


func test_an_actor_queued_for_deletion_is_replaced_under_its_own_name() -> void:
	await open(BARRACKS)
	var fresh := Portrait.new(level)
	for path: String in GUARDS:
		at(path).queue_free()
	check_eq(rest_cleanly().respawned, GUARDS.size())
	check_eq(child_names(at("Tower")), ["Bell", "Lookout", "Archer"])
	await frames(2)
	check_eq(Portrait.new(level).differences_from(fresh), [])
	check_eq(rest_cleanly().respawned, 0, "once the old nodes are gone")


func test_two_resets_in_one_frame_recreate_an_actor_once() -> void:
	await open(BARRACKS)
	var names := child_names(at("Yard"))
	at(SERGEANT).queue_free()
	check_eq([rest_cleanly().respawned, rest_cleanly().respawned], [1, 0])
	await frames()
	check_eq(child_names(at("Yard")), names)


func test_an_actor_killed_again_in_the_frame_of_its_respawn_returns_again() -> void:
	await open(BARRACKS)
	var fresh := Portrait.new(level)
	for _lap in 3:
		at(SERGEANT).queue_free()
		check_eq(rest_cleanly().respawned, 1)
	await frames(2)
	check_eq(Portrait.new(level).differences_from(fresh), [])


func test_an_actor_may_be_replaced_from_inside_its_own_signal() -> void:
	await open(BARRACKS)
	var old := at(SERGEANT)
	old.get_node("Cloak").free()
	var reports := []
	old.alerted.connect(func(): reports.append(rest()))
	old.alerted.emit()
	await frames(2)
	check_eq(reports.map(func(report): return report.respawned), [1])
	check(not is_instance_valid(old) and at(SERGEANT + "/Cloak") != null, "it was replaced")


func test_a_reset_from_the_actors_tree_exiting_respawns_it_within_a_frame() -> void:
	await open(BARRACKS)
	var names := child_names(at("Yard"))
	var reports := []
	at(SERGEANT).tree_exiting.connect(func(): reports.append(rest()), CONNECT_ONE_SHOT)
	await destroy([SERGEANT])
	await frames()
	check_eq(reports.map(func(report): return report.respawned), [1])
	check_eq(child_names(at("Yard")), names)


func test_a_reset_from_a_siblings_ready_respawns_within_a_frame() -> void:
	await open(BARRACKS)
	await destroy([SERGEANT])
	var reports := []
	var herald := Node.new()
	herald.ready.connect(func(): reports.append(rest()))
	at("Yard").add_child(herald)
	await frames()
	check_eq(reports.map(func(report): return report.respawned), [1])
	check_eq(at(SERGEANT).get_index(), 0)


func test_an_actor_destroyed_away_from_home_respawns_at_home() -> void:
	await open(BARRACKS)
	var fresh := Portrait.new(level)
	at(SERGEANT).reparent(at("Tower"))
	at("Tower/Instanced").name = "Deserter"
	await respawn(["Tower/Deserter"])
	check_eq(Portrait.new(level).differences_from(fresh), [])


func test_an_actor_freed_in_a_pool_respawns_with_its_links() -> void:
	await open(BARRACKS)
	var fresh := Portrait.new(level)
	var sergeant := at(SERGEANT)
	at("Yard").remove_child(sergeant)
	await frames()
	sergeant.free()
	check_eq(rest_cleanly().respawned, 1)
	check_eq(Portrait.new(level).differences_from(fresh), [])


func test_a_parent_that_was_renamed_and_moved_is_still_the_parent() -> void:
	await open(BARRACKS)
	at("Yard").name = "Court"
	at("Court").reparent(at("Tower"))
	await respawn(["Tower/Court/Instanced"])
	check_eq(at("Tower/Court/Instanced").rank, 4)


func test_nothing_is_spawned_into_a_namesake_of_a_freed_parent() -> void:
	await open(BARRACKS)
	await destroy(["Tower", SERGEANT])
	add(level, "Tower")
	expect_error("Tower")
	var report := rest()
	check_eq([report.failed, report.respawned], [2, 1])
	check_has(report.errors, "Lookout")
	check_eq(child_names(at("Tower")), [])
