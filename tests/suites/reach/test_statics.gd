extends "fixtures/reach_test.gd"
## Static variables are in saves, and a new game puts them back. A reset leaves them.

const Coin := preload("fixtures/coin.gd")
const Press := preload("fixtures/press.gd")
const NONE := [0, 0, [], 0]
const ONE := [1, 1, ["Coin"], 1]


func test_they_come_back_as_they_were() -> void:
	await check_kept("mint", func(): at("Coin").take(), _counts, WAYS)


func test_a_checkpoint_takes_them_back() -> void:
	await start("mint")
	at("Coin").take()
	var checkpoint := world.export_persistent_snapshot(true)
	at("Other").take()
	await kill(["Other"])
	world.import_persistent_snapshot(checkpoint)
	check_eq(_counts(), ONE)


func test_a_save_from_before_any_change_takes_them_back() -> void:
	await start("mint")
	await save_game()
	at("Coin").take()
	await load_game()
	check_eq(_counts(), NONE)


func test_a_new_game_puts_them_back_whether_or_not_their_actors_are_there() -> void:
	await prepare()
	for scene in ["mint", "elsewhere"]:
		await visit("mint")
		at("Coin").take()
		await visit(scene)
		await new_game()
		check_eq(_counts(), NONE, scene)


func test_a_reset_and_a_respawn_leave_them() -> void:
	await start("mint")
	at("Coin").take()
	for undo: Callable in [rest_cleanly, respawn_all]:
		await undo.call()
		check_eq(_counts(), ONE, undo.get_method())


func test_an_excluded_one_is_left_by_a_load_and_by_a_new_game() -> void:
	await start("mint")
	Press.volume = 6
	Press.struck = 1
	await save_game()
	Press.volume = 7
	Press.struck = 2
	await load_game()
	check_eq([Press.volume, Press.struck], [7, 1], "a load")
	await new_game()
	check_eq([Press.volume, Press.struck], [7, 0], "a new game")


func test_those_of_an_inner_class_are_saved_and_put_back() -> void:
	await start("mint")
	Coin.Ledger.entries = 1
	await save_game()
	await new_game()
	check_eq(Coin.Ledger.entries, 0, "a new game")
	Coin.Ledger.entries = 2
	await load_game()
	check_eq(Coin.Ledger.entries, 1, "a load")


func test_a_count_of_the_living_that_set_up_keeps_stays_true() -> void:
	await check_each_way("hive", kill.bind(["Drone"]), _check_the_count)


func test_a_new_game_puts_back_one_that_the_first_actor_changed_as_it_entered() -> void:
	await start("hive")
	await visit("elsewhere")
	await new_game()
	check_eq(load("res://suites/reach/fixtures/bee.gd").entries, 0)


func test_one_that_points_at_an_actor_follows_its_new_node() -> void:
	await check_each_way("hive", frames, _check_the_queen)


func _counts() -> Array:
	var takers := Array(Coin.takers).duplicate()
	return [Coin.collected, Coin.inherited, takers, Coin.ledger.lines]


func _check_the_count(way: String) -> void:
	check_eq(at("Queen").alive, 2, way)
	await rest_cleanly()
	check_eq(at("Queen").alive, 3, way + ", and a rest")
	await kill(["Worker"])
	await new_game()
	check_eq(at("Queen").alive, 3, way + ", and a new game")


func _check_the_queen(way: String) -> void:
	check_eq(at("Worker").queen, at("Queen"), way)
	await respawn_all()
	check_eq(at("Worker").queen, at("Queen"), way + ", and a respawn")
	await new_game()
	check_eq(at("Worker").queen, at("Queen"), way + ", and a new game")
