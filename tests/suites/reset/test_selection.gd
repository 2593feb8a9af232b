extends "res://suites/reset/fixtures/world_test.gd"
## Which records a request selects, and which requests are refused.


func test_reason_must_be_one_of_the_triggers() -> void:
	var rat := place("Rat", {"reset_triggers": ["Manual", "Rest"]})
	var bat := place("Bat", UNSELECTED)
	await start()
	disturb(rat)
	disturb(bat)
	check_counts(rest(), {"restored": 1})
	check_restored(rat)
	check_disturbed(bat)


func test_reasons_have_no_hierarchy() -> void:
	place("Any", {"reset_triggers": ["Moon"]})
	place("Full", {"reset_triggers": ["Moon.Full"]})
	await start()
	world.reset_world("Moon.Full")
	world.reset_world("Moon")
	check_eq(journal.who("restore"), ["Full", "Any"])


func test_region_selects_itself_and_those_below_it_part_by_part() -> void:
	await _start_in_regions(
		["Dungeon", "Dungeon.Cellar", "Dungeon.Cellar.Well", "Dungeons", "Cellar"]
	)
	check_eq(_selected_by("Dungeon"), [0, 1, 2])
	check_eq(_selected_by("Dungeon.Cellar"), [1, 2])
	check_eq(_selected_by("Cellar"), [4])
	check_eq(_selected_by("Dungeon.Cell"), [])


func test_child_regions_can_be_left_out() -> void:
	await _start_in_regions(["Dungeon", "Dungeon.Cellar"])
	check_eq(_selected_by("Dungeon", false), [0])


func test_reset_world_selects_every_region() -> void:
	await _start_in_regions(["Dungeon.Cellar", "Moor", "Default"])
	check_counts(rest(), {"restored": 3})
	var request := make_request()
	request.include_child_regions = false
	check_counts(world.request_reset(request), {"restored": 3})


func test_one_of_the_actors_regions_is_enough() -> void:
	place("Rat", {"regions": ["Keep", "Moat"]})
	await start()
	check_counts(rest_in("Keep"), {"restored": 1})
	check_counts(rest_in("Moat"), {"restored": 1})


func test_named_container_limits_the_selection() -> void:
	var bonfire := add_part("Bonfire")
	place("Near")
	var other := make_level()
	place("Far", {}, other)
	await start()
	await enter(other)
	check_counts(world.reset_world_region_in_context("Default", "Rest", bonfire), {"restored": 1})
	var request := make_request()
	request.container_context = world.get_container_id(other)
	check_counts(world.request_reset(request), {"restored": 1})
	check_eq(journal.who("restore"), ["Near", "Far"])


func test_persistent_and_one_shot_records_are_never_selected() -> void:
	var actors := [place("Door", PERSISTENT), place("Chest", ONE_SHOT)]
	var doomed := [place("Wall", PERSISTENT), place("Gem", ONE_SHOT)]
	await start()
	actors += [spawn("Stain", PERSISTENT), spawn("Drop", ONE_SHOT)]
	for actor: Node in doomed:
		await kill(actor)
	actors.map(disturb)
	check_counts(rest())
	actors.map(check_disturbed)
	check(not level.has_node("Wall") and not level.has_node("Gem"))


func test_actor_spawned_during_the_reset_is_not_selected() -> void:
	await start()
	journal.on("world_started", spawn.bind("Early"))
	for phase in range(WsrfSubsystem.PHASE_PREPARING, WsrfSubsystem.PHASE_FINALIZING + 1):
		journal.on(opening(phase), spawn.bind("Add%d" % phase))
	check_counts(rest())
	await frames()
	check_counts(rest(), {"removed": 8}, "the next reset")


func test_unselected_actors_are_not_even_asked_for_their_state() -> void:
	await _start_in_regions(["Keep", "Moor"])
	rest_in("Keep")
	check_eq(journal.about("1"), [])


func test_request_with_no_reason_is_refused() -> void:
	place("Rat")
	await start()
	check_refused(world.request_reset(WsrfResetRequest.new()), "reason")
	check_refused(world.reset_world(""), "reason")
	check_refused(world.reset_world_region("Default", "  "), "reason")
	check_eq(journal.lines, [], "no signal")


func test_empty_region_is_refused_and_points_to_reset_world() -> void:
	place("Rat")
	await start()
	check_refused(rest_in(""), "reset_world")
	check_refused(rest_in("  "), "reset_world")
	check_eq(journal.lines, [], "no signal")


func test_region_that_no_record_has_runs_and_suggests_the_nearest() -> void:
	await _start_in_regions(["Dungeon", "Moor"])
	var report := rest_in("Dungoen")
	check_counts(report)
	check(report.was_successful())
	check_has(report.warnings, "Dungeon")


func test_reason_that_no_record_has_runs_and_suggests_the_nearest() -> void:
	place("Rat")
	await start()
	var report := world.reset_world("PlayerDeth")
	check_counts(report)
	check_has(report.warnings, "PlayerDeath")


func test_known_tags_that_select_nothing_earn_no_warning() -> void:
	place("Rat", {"regions": ["Keep.Cellar"]})
	place("Bat", UNSELECTED.merged({"regions": ["Roof"]}))
	await start()
	check_eq(rest_in("Roof").warnings, [])
	check_eq(rest_in("Keep").warnings, [])


## One actor for each region, named and ordered by its index.
func _start_in_regions(regions: Array) -> void:
	for index in regions.size():
		place(str(index), {"regions": [regions[index]], "reset_priority": index})
	await start()


func _selected_by(region: String, include_child_regions := true) -> Array:
	journal.lines.clear()
	world.reset_world_region(region, WsrfTags.REST, null, include_child_regions)
	return journal.who("restore").map(func(name): return int(name))
