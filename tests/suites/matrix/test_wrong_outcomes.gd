extends WsrfTest
## A cell that passes comes to fail if its operation is spoiled on purpose.

const Cell := preload("res://matrix/cell.gd")
const References := preload("res://matrix/play/references.gd")
const Stage := preload("res://matrix/play/stage.gd")
const Trial := preload("res://matrix/play/trial.gd")

const OPTIONAL_MODULES := true
## The block has had one hit, and the next one breaks it.
const RESET := "crumbling_block/reset/default/after1"
const RETURN := "crumbling_block/return/default/after1"


class SpoiledTrial:
	extends Trial

	var spoil: Callable

	func _operate() -> void:
		await super()
		# A level that returns has its state only at the end of the frame.
		await _stage.clock.frames(1)
		spoil.call(_stage.actor())


var _stage: Stage


func test_unspoiled_cells_pass() -> void:
	for id: String in [RESET, RETURN]:
		check_eq(await _problems(id, func(_block: Node): pass), [])


func test_a_reset_that_leaves_damage_fails() -> void:
	var problems := await _problems(RESET, func(block: Node): block.hits = 1)
	check_has(problems, "soon: Level/Actor: hits is 1, not 0")


func test_a_return_that_forgets_damage_fails_in_later_play_too() -> void:
	var problems := await _problems(RETURN, func(block: Node): block.hits = 0)
	check_has(problems, "soon: Level/Actor: hits is 0, not 1")
	check_has(problems, "after move 2: Level/Actor is extra")


func test_a_wait_that_outlives_the_reset_fails_once_it_ends() -> void:
	var problems := await _problems(
		RESET, func(block: Node): tree.create_timer(0.3).timeout.connect(block.queue_free)
	)
	check_has(problems[0], "settled: Level/Actor is missing")


func test_an_effect_on_the_autoload_or_the_engine_fails() -> void:
	var pay := func(_block: Node): _stage.game.add_score(5)
	check_has(await _problems(RESET, pay), "Game: score is 5, not 0")
	var speed_up := func(_block: Node): Engine.time_scale = 2.0
	check_has(await _problems(RESET, speed_up), "Engine: time_scale")


func test_an_error_fails_and_a_warning_does_not() -> void:
	expect_error("on purpose")
	expect_warning("on purpose")
	var problems := await _problems(RESET, func(_block: Node): push_error("on purpose"))
	check_eq(problems, ["error: on purpose"])
	check_eq(await _problems(RESET, func(_block: Node): push_warning("on purpose")), [])


func _problems(id: String, spoil: Callable) -> Array[String]:
	_expected_in_log.append({"kind": "warning", "part": "WSRF", "is_optional": true})
	_stage = Stage.new()
	await _stage.set_up()
	var cell := Cell.new(id)
	var references := References.new(_stage, cell.habit)
	await references.prepare()
	var trial := SpoiledTrial.new(_stage, cell, await references.of(cell))
	trial.spoil = spoil
	var problems := await trial.play()
	await _stage.tear_down()
	return problems
