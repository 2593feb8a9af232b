extends "res://suites/random_play/fixtures/play_test.gd"
## The random play at length: `[--seeds=1000] [--seed=1] [--failures=5]`.
##
## `--moves="return Cave; frame; free Key"` plays those moves instead.

const Options := preload("res://bench/options.gd")
## A second process takes as long as many plays, so only some seeds get one.
const SEEDS_PER_REAL_RESTART := 20


func run(args: Array) -> int:
	var known := {"seeds": 1000, "seed": 1, "failures": 5, "moves": ""}
	var options := Options.parse(args, known)
	if options.is_empty():
		return 2
	for arg: String in args:
		if arg.begins_with("--moves="):
			# The parsed option is in lower case, and names are not.
			var moves := Array(arg.trim_prefix("--moves=").split(";", false))
			check_eq(await play(moves.map(func(move): return move.strip_edges())), "")
			return 0
	var played := 0
	var failed := 0
	while played < options.seeds and failed < options.failures:
		var play_seed: int = options.seed + played
		played += 1
		if not (await check_seed(play_seed, play_seed % SEEDS_PER_REAL_RESTART == 0)).is_empty():
			failed += 1
	print("%d plays, %d failed" % [played, failed])
	return 0
