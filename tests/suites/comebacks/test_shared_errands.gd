extends "fixtures/comeback_test.gd"
## An object that an autoload and an added node both hold, and that changes while the level is away.

const Diary := preload("fixtures/diary.gd")

var diary: Diary


func prepare() -> void:
	diary = Diary.new()
	var state := WsrfStateNode.new()
	state.actor_origin = WsrfStateNode.ORIGIN_PLACED
	state.reset_policy = load("res://addons/wsrf/presets/persistent.tres")
	diary.name = "Diary"
	diary.add_child(state)
	await enter(diary)


## Otherwise a new game would respawn the diary, and the next one would get another name and id.
func start_over() -> void:
	world.unregister_actor(id_of(diary))
	diary.free()
	await super()


func test_progress_is_kept_if_the_actor_and_its_added_node_hold_the_object() -> void:
	await check_each_way("inn", _run_errand.bind(true), _check_that_both_hold_it)


func test_progress_is_kept_if_only_the_added_node_holds_the_object() -> void:
	await check_each_way("inn", _run_errand.bind(false), _check_progress)


func test_progress_is_kept_in_an_array_of_the_object() -> void:
	for host_keeps_it in [true, false]:
		await prepare()
		await _run_errand(host_keeps_it)
		check_eq(diary.errands[0].found, ["ring"], "the host keeps it: %s" % host_keeps_it)
		await start_over()


func test_progress_is_kept_by_a_save_from_before_the_return() -> void:
	await prepare()
	await _take_errand_and_advance(true)
	await save_game()
	diary.errands[0].stage = 9
	await load_game()
	await visit("inn")
	_check_that_both_hold_it("the load")
	await start_over()


func test_a_rest_takes_the_added_node_and_leaves_the_progress() -> void:
	for is_back in [false, true]:
		await prepare()
		await _take_errand_and_advance(true)
		if is_back:
			await visit("inn")
		await rest_cleanly()
		if not is_back:
			await visit("inn")
		check_eq([at("Host/Sign"), at("Host").errand], [null, null], "back: %s" % is_back)
		check_eq(diary.errands[0].stage, 3, "back: %s" % is_back)
		await start_over()


func _take_errand_and_advance(host_keeps_it: bool) -> void:
	if not is_instance_valid(level):
		await visit("inn")
	diary.errands.append(at("Host").give_errand(host_keeps_it))
	await visit("elsewhere")
	diary.errands[0].stage = 3
	diary.errands[0].found.append("ring")


func _run_errand(host_keeps_it: bool) -> void:
	await _take_errand_and_advance(host_keeps_it)
	await visit("inn")


func _check_progress(way: String) -> void:
	if not check_eq(diary.errands.size(), 1, way + ": errands in the diary"):
		return
	var errand := diary.errands[0]
	check_eq(errand.stage, 3, way)
	check_eq([at("Host/Sign").errand, at("Host/Sign").board.open], [errand, [errand]], way)


func _check_that_both_hold_it(way: String) -> void:
	_check_progress(way)
	check_eq(at("Host").errand, diary.errands[0], way + ": the host")
