extends "fixtures/play_test.gd"
## Seeded moves give the world that a plain model of the manual gives.

const RulePlays := preload("fixtures/rule_plays.gd")
const FaultyPlays := preload("fixtures/faulty_plays.gd")
const FaultyLoads := preload("fixtures/faulty_loads.gd")
const TIMEOUT := 240.0
const SEEDS := 8


func test_seeded_plays_agree_with_the_model() -> void:
	for play_seed in range(1, SEEDS + 1):
		await check_seed(play_seed)


func test_known_plays_agree_with_the_model() -> void:
	for text: String in RulePlays.ALL + FaultyPlays.ALL + FaultyLoads.ALL:
		var moves := Array(text.split("; "))
		var model := Model.new()
		check(moves.all(model.play), "the model takes " + text)
		check_eq(await play(moves), "", text)


func test_saved_runtime_actor_returns_inside_an_actor_that_the_same_load_respawns() -> void:
	var moves := "return Town; spawn Stain1 Town 1; frame; carry Stain1 Purse; save a all"
	var game := Game.new()
	for move: String in (moves + "; free Purse; load a; frame").split("; "):
		await game.play(move)
	check_has(game.describe(), "Stain1 in Purse is 1 at 1")
	check_eq(game.faults, PackedStringArray())
	await game.end()


func test_play_goes_on_in_a_second_process() -> void:
	var before := ["return Cave", "frame", "carry Key Ledge", "free Crate", "spawn Stain1 Cave 7"]
	var moves := before + ["save a all", "restart", "load a"] + Moves.new(1).choose()
	check_eq(await play(moves, true), "")


func test_world_that_differs_from_the_model_is_noticed() -> void:
	var model := Model.new()
	var game := Game.new()
	for move: String in ["return Cave", "frame"]:
		model.play(move)
		await game.play(move)
	check_eq(game.describe(), model.describe())
	await game.play("change Key 5")
	check_has(_difference(model.describe(), game.describe()), "Key in Crate is 5")
	await game.end()
