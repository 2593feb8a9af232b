extends "fixtures/play_test.gd"
## Seeded moves give the world that a plain model of the manual gives.

const TIMEOUT := 240.0
const SEEDS := 12
## Each of these once showed a fault.
const KNOWN_PLAYS := [
	"return Cave; frame; queue_free Chest; new_game",
	"return Cave; spawn Stain1 Ledge 1; swap Cave queue_free",
	"return Cave; frame; save a all; queue_free Gate; keep Cave; load a",
	"return Cave; frame; carry Coin Lamp; queue_free Crate; leave Cave remove",
	"return Cave; frame; carry Coin Chest; carry Crate Coin; leave Cave queue_free",
	"return Cave; frame; carry Chest Hand; swap Cave remove; keep Cave; return Cave",
	"return Cave; spawn Pet1 Cave 1; leave Cave remove; reset East; return Cave",
	"return Town; spawn Mob1 Shelf 1; swap Town queue_free; keep Town; frame; save b all; load b",
	"return Cave; frame; carry Key Gate; free Gate; queue_free Crate; reset East",
	"return Cave; frame; carry Gate Crate; carry Key Gate; queue_free Crate; leave Cave remove",
	"return Cave; frame; carry Coin Lamp; queue_free Crate; queue_free Gate; reset East",
	"return Cave; frame; carry Gate Chest; change Lamp 1; free Chest; leave Cave free; reset East",
	"return Cave; frame; carry Key Lamp; queue_free Crate; queue_free Lamp; reset all",
	(
		"return Cave; spawn Ally3 Ledge 3; frame; carry Enemy Ally3; leave Cave queue_free; frame; "
		+ "save a all; load a"
	),
]


func test_seeded_plays_agree_with_the_model() -> void:
	for play_seed in range(1, SEEDS + 1):
		await check_seed(play_seed)


func test_known_plays_agree_with_the_model() -> void:
	for text: String in KNOWN_PLAYS:
		var moves := Array(text.split("; "))
		var model := Model.new()
		check(moves.all(model.play), "the model takes " + text)
		check_eq(await play(moves), "", text)


func test_saved_runtime_actor_returns_inside_an_actor_that_the_same_load_respawns() -> void:
	var moves := "return Town; spawn Stain1 Town 1; frame; carry Stain1 Purse; save a all"
	var game := Game.new()
	for move: String in (moves + "; free Purse; load a; frame").split("; "):
		await game.play(move)
	check_has(game.describe(), "Stain1 in Purse is 1")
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
