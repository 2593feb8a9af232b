extends "fixtures/storm_test.gd"
## A short run of what `res://chaos/long_run.gd` does at length.

const TIMEOUT := 180.0
const RESETS := 1000


func test_storm_reaches_every_deed_and_phase_and_breaks_no_rule() -> void:
	await storm(1, RESETS)
	for deed in Mischief.ANYTIME + Mischief.TREE_SURGERY:
		check(deed in deeds, "%s was done" % deed)
	check_eq(phases.size(), WsrfSubsystem.PHASE_FINALIZING + 1, "phases with mischief")


func test_storm_with_another_seed_breaks_no_rule() -> void:
	await storm(2, RESETS)


func test_storm_in_a_paused_tree_breaks_no_rule() -> void:
	tree.paused = true
	await storm(3, RESETS)
