extends "../capture/fixtures/actor_test.gd"
## After any play and a reset, a level cannot be told from a freshly loaded one.
## The fixtures are written as games are, with no thought for WSRF.
## `WSRF_ORACLE_SEEDS=500` in the environment plays more games.

const PHYSICS := true
const TIMEOUT := 3600.0
const Portrait := preload("fixtures/portrait.gd")
const Vandal := preload("fixtures/vandal.gd")
const CRYPT := "res://suites/oracle/fixtures/crypt.tscn"
const CAVE := "res://suites/oracle/fixtures/cave.tscn"
const USUAL_SEEDS := 12
const RESTS_PER_GAME := 3


func test_a_wrecked_3d_level_is_as_new_after_a_rest() -> void:
	await _play_games(CRYPT)


func test_a_wrecked_2d_level_is_as_new_after_a_rest() -> void:
	await _play_games(CAVE)


func test_the_oracle_sees_wreckage_and_no_difference_between_two_loads() -> void:
	for path in [CRYPT, CAVE]:
		var fresh := await _load_afresh(path)
		await Vandal.new(level, 0).wreck(30)
		check(Portrait.new(level).differences_from(fresh).size() > 5, "wreckage shows")
		await _unload()
		check_eq((await _load_afresh(path)).differences_from(fresh), [])
		await _unload()


func _play_games(path: String) -> void:
	for game in maxi(USUAL_SEEDS, int(OS.get_environment("WSRF_ORACLE_SEEDS"))):
		var fresh := await _load_afresh(path)
		var vandal := Vandal.new(level, game)
		await seconds(0.5)
		for _rest in RESTS_PER_GAME:
			vandal.deeds.clear()
			await vandal.wreck(2 + game * 7 % 30)
			if not await _rest_and_compare(
				fresh, vandal, "seed %d after %s" % [game, vandal.deeds]
			):
				return
		await _unload()


func _rest_and_compare(fresh: Portrait, vandal: Vandal, story: String) -> bool:
	var report := rest()
	var complaints := Array(report.errors + report.warnings)
	complaints.append_array((await _pose()).differences_from(fresh))

	var actors := vandal.actors()
	await seconds(3.0)
	if not actors.all(func(actor): return is_instance_valid(actor)):
		complaints.append("an actor died by itself")
	if Portrait.new(level).paths != fresh.paths:
		complaints.append("nodes came or went by themselves")
	return check(complaints.is_empty(), "%s\n%s\n" % [story, "\n".join(complaints)])


func _load_afresh(path: String) -> Portrait:
	level = load(path).instantiate()
	tree.root.add_child(level)
	return await _pose()


## Lets deferred calls and deletions happen, but no game time pass.
func _pose() -> Portrait:
	tree.paused = true
	await frames()
	var portrait := Portrait.new(level)
	tree.paused = false
	return portrait


func _unload() -> void:
	var container: String = WorldStateSubsystem.get_container_id(level)
	await destroy(["."])
	WorldStateSubsystem.forget_container(container)
