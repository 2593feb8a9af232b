extends "res://suites/reset/fixtures/world_test.gd"
## Tags mean the same however people type them.

const MALFORMED := ["A..B", ".A", "A.", "A. .B"]


func test_shipped_tags_have_their_full_names() -> void:
	check_eq(WsrfTags.REST, "WSRF.Reset.Rest")
	check_eq(WsrfTags.PLAYER_DEATH, "WSRF.Reset.PlayerDeath")
	check_eq(WsrfTags.CHECKPOINT, "WSRF.Reset.Checkpoint")
	check_eq(WsrfTags.REGION, "WSRF.Reset.Region")
	check_eq(WsrfTags.ENCOUNTER_RESTART, "WSRF.Reset.EncounterRestart")
	check_eq(WsrfTags.MANUAL, "WSRF.Reset.Manual")
	check_eq(WsrfTags.DEFAULT_REGION, "WSRF.Region.Default")


func test_reason_ignores_case_spaces_and_root() -> void:
	var spellings := ["Rest", "rest", " REST\t", "WSRF.Reset.Rest", " wsrf . reset . rest "]
	for index in spellings.size():
		place("Rat%d" % index, {"reset_triggers": [spellings[index]]})
	place("Bat", UNSELECTED)
	await start()
	for reason: String in spellings:
		var report := world.reset_world(reason)
		check_counts(report, {"restored": spellings.size()}, reason)
		check_eq(report.warnings, [], reason)


func test_region_ignores_case_spaces_and_root() -> void:
	var spellings := ["Keep.Hall", "keep.HALL", " Keep . Hall ", "wsrf.region. Keep.Hall"]
	for index in spellings.size():
		place("Rat%d" % index, {"regions": [spellings[index]]})
	place("Bat", {"regions": ["Keep.Roof"]})
	await start()
	for region: String in spellings:
		check_counts(rest_in(region), {"restored": spellings.size()}, region)
		check_eq(world.get_actor_ids(region).size(), spellings.size(), region)


func test_letter_case_is_ignored_beyond_ascii() -> void:
	place("Rat", {"regions": ["Höhle.Подвал"]})
	await start()
	check_counts(rest_in("HÖHLE.подвал"), {"restored": 1})


func test_space_inside_a_part_counts() -> void:
	place("Boss", {"regions": ["Boss Room"]})
	place("Rat", {"regions": ["BossRoom"]})
	await start()
	rest_in(" boss room ")
	check_eq(journal.who("restore"), ["Boss"])


func test_root_is_dropped_only_as_whole_parts() -> void:
	place("Rat", {"regions": ["WSRF.Regional"]})
	place("Bat", {"regions": ["al"]})
	await start()
	rest_in("al")
	check_eq(journal.who("restore"), ["Bat"])


func test_undeclared_tags_are_valid() -> void:
	place("Wolf", {"regions": ["My Game.Moor"], "reset_triggers": ["Moon.Full"]})
	await start()
	var report := world.reset_world_region("My Game.Moor", "Moon.Full")
	check_counts(report, {"restored": 1})
	check_eq(report.warnings, [])


func test_blank_entries_in_a_list_are_ignored() -> void:
	place("Rat", {"regions": ["", "Cellar", " "], "reset_triggers": [" ", "Rest", ""]})
	place("Bat", {"regions": [""], "wsrf_regions": " "})
	await start()
	rest_in("Cellar")
	rest_in("Default")
	check_eq(journal.who("restore"), ["Rat", "Bat"])


func test_tag_written_twice_selects_once() -> void:
	place("Rat", {"regions": ["Keep", "keep", "Keep.Hall"], "reset_triggers": ["Rest", "rest"]})
	await start()
	check_counts(rest_in("Keep"), {"restored": 1})
	check_eq(world.get_actor_ids("Keep").size(), 1)


func test_request_with_an_empty_part_is_refused_and_quoted() -> void:
	place("Rat")
	await start()
	for tag: String in MALFORMED:
		check_refused(world.reset_world(tag), '"%s"' % tag)
		check_refused(rest_in(tag), '"%s"' % tag)
	check_eq(journal.lines, [], "no signal")


func test_malformed_region_on_an_actor_is_an_error_that_quotes_it() -> void:
	expect_error('"Keep..Hall"')
	place("Rat", {"regions": ["Keep..Hall", "Cellar"]})
	await start()
	check_counts(rest_in("Cellar"), {"restored": 1})


func test_malformed_trigger_on_an_actor_is_an_error_that_quotes_it() -> void:
	expect_error('"Moon..Full"')
	place("Rat", {"reset_triggers": ["Moon..Full", "Rest"]})
	await start()
	check_counts(rest(), {"restored": 1})


func test_getters_return_tags_as_written() -> void:
	place("Bat", {"regions": ["KEEP.HALL"]})
	var rat := place("Rat", {"regions": ["keep . Hall"], "reset_triggers": ["rEST"]})
	await start()
	world.reset_world_region("KEEP", " rest")
	check_eq(state_of(rat).regions, ["keep . Hall"])
	check_eq(state_of(rat).reset_policy.reset_triggers, ["rEST"])
	check_eq(info(rat).regions, ["keep . Hall"])
	check_eq([rat.vault.request.region, rat.vault.request.reason], ["KEEP", " rest"])
